target_sources(kernels_test PRIVATE)
