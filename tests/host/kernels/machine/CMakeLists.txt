# Unlike the tests' own code, the emulator is a hot path.
zeroword_library(vector_machine SOURCES general.cpp lanewise.cpp listing.cpp masks.cpp shuffles.cpp state.cpp)
