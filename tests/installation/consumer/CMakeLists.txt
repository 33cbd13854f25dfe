cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

find_package(zeroword 0.1 REQUIRED)
add_executable(driver driver.cpp)
target_link_libraries(driver PRIVATE zeroword::zeroword)

# The example as it was installed. It finds the package a second time.
add_subdirectory(${CMAKE_PREFIX_PATH}/share/doc/zeroword/examples/library example)
