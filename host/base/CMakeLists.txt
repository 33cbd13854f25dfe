zeroword_library(base SOURCES paths.cpp process.cpp range.cpp DEPENDS fmt::fmt Threads::Threads)
target_sources(zeroword_base PRIVATE machine_lock.cpp)
