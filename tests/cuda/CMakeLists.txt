zeroword_test(gpu SOURCES gpu_test.cpp DEPENDS zeroword_cuda zeroword_search_checks)

if(ZEROWORD_HAS_CUDA)
  find_path(THRUST_INCLUDE_DIR thrust/sort.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} PATH_SUFFIXES cccl
            REQUIRED)
  zeroword_library(cuda_on_host SOURCES engine_on_host.cpp DEPENDS zeroword_search)
  target_include_directories(zeroword_cuda_on_host SYSTEM PRIVATE ${THRUST_INCLUDE_DIR}
                                                                  ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  zeroword_test(emulated_gpu SOURCES engine_on_host_test.cpp DEPENDS zeroword_cuda_on_host zeroword_search_checks)
else()
  add_test(NAME EmulatedGpu COMMAND ${CMAKE_COMMAND} -E echo "skipped: needs the CUDA Toolkit's Thrust")
  set_tests_properties(EmulatedGpu PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()

target_sources(gpu_test PRIVATE sample_gpu_test.cpp)
target_link_libraries(gpu_test PRIVATE zeroword_sample_checks)
if(ZEROWORD_HAS_CUDA)
  target_sources(zeroword_cuda_on_host PRIVATE sample_on_host.cpp)
  target_sources(emulated_gpu_test PRIVATE sample_on_host_test.cpp)
  target_link_libraries(emulated_gpu_test PRIVATE zeroword_sample_checks)
endif()
