# Plain C++: NVRTC and the driver are found at run time.
zeroword_embed(device_texts.inc ../device Makefile ptx.cuh resident.cu rows.cu sliced.cu test.cu)
zeroword_library(cuda_arithmetic
  SOURCES backend.cpp check.cpp driver.cpp gpu.cpp nvrtc.cpp resident.cpp slicing.cpp source.cpp
  DEPENDS zeroword_bench zeroword_calc zeroword_field ${CMAKE_DL_LIBS})
target_include_directories(zeroword_cuda_arithmetic PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
