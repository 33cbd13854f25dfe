target_sources(kernels_test PRIVATE arm_lanes_test.cpp)
