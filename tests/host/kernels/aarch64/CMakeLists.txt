target_sources(kernels_test PRIVATE aarch64_test.cpp)
