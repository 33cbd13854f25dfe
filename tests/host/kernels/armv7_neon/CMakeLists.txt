target_sources(kernels_test PRIVATE unified_test.cpp)
