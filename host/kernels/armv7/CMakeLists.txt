target_sources(zeroword_kernels PRIVATE caching.cpp calls.cpp emitter.cpp entries.cpp listing.cpp lowering.cpp)
