target_sources(zeroword_kernels PRIVATE calls.cpp entries.cpp listing.cpp)
