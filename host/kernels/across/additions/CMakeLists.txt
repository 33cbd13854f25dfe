target_sources(zeroword_kernels PRIVATE entries.cpp)
