cmake_minimum_required(VERSION 3.22)
project(first_prime LANGUAGES CXX)

find_package(zeroword 0.1 REQUIRED)

add_executable(first_prime first_prime.cpp)
target_link_libraries(first_prime PRIVATE zeroword::zeroword)
