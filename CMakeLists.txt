cmake_minimum_required(VERSION 3.22)
project(zeroword VERSION 0.1.0 LANGUAGES C CXX)

option(ZEROWORD_TESTS "Build the tests and the benchmarks" OFF)
option(ZEROWORD_WERROR "Treat compiler warnings as errors" OFF)
set(cuda_default AUTO)
if(DEFINED ENV{ZEROWORD_CUDA})
  set(cuda_default $ENV{ZEROWORD_CUDA})
endif()
set(ZEROWORD_CUDA ${cuda_default} CACHE STRING "Build the CUDA engines: AUTO (where nvcc is found), ON or OFF")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)
include(cmake/targets.cmake)

add_subdirectory(host)
add_subdirectory(host/api)  # after all the rest of host/, which its archive holds
add_subdirectory(cuda)
add_subdirectory(db)
add_subdirectory(proto)
add_subdirectory(server)
add_subdirectory(cli)
add_subdirectory(packaging)

if(ZEROWORD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
