zeroword_test(gpu
  SOURCES gpu_test.cpp sample_gpu_test.cpp
  DEPENDS zeroword_cuda zeroword_search_checks)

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

target_link_libraries(gpu_test PRIVATE zeroword_sample_checks)
if(ZEROWORD_HAS_CUDA)
  target_sources(zeroword_cuda_on_host PRIVATE sample_on_host.cpp)
  target_sources(emulated_gpu_test PRIVATE sample_on_host_test.cpp)
  target_link_libraries(emulated_gpu_test PRIVATE zeroword_sample_checks)
endif()

zeroword_test(arithmetic_gpu SOURCES arithmetic_gpu_test.cpp DEPENDS zeroword_cuda_arithmetic)

add_library(emulated_cuda MODULE emulated_driver.cpp emulated_nvrtc.cpp)
target_link_libraries(emulated_cuda PRIVATE zeroword_settings ${CMAKE_DL_LIBS})
target_compile_options(emulated_cuda PRIVATE -O0)
target_compile_definitions(emulated_cuda PRIVATE ZEROWORD_CXX="${CMAKE_CXX_COMPILER}"
  ZEROWORD_DEVICE_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/emulated_device.hpp")
set_target_properties(emulated_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
zeroword_test(emulated_arithmetic SOURCES emulated_arithmetic_test.cpp DEPENDS zeroword_cuda_arithmetic)
target_compile_definitions(emulated_arithmetic_test PRIVATE ZEROWORD_EMULATED_CUDA="$<TARGET_FILE:emulated_cuda>")
add_dependencies(emulated_arithmetic_test emulated_cuda)
