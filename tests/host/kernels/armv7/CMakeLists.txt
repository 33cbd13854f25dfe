target_sources(kernels_test PRIVATE armv7_test.cpp)
