zeroword_library(search_checks SOURCES planted.cpp reference.cpp
                 DEPENDS zeroword_search zeroword_test_support)

zeroword_test(search
  SOURCES engines_test.cpp faults_test.cpp neon_test.cpp plan_test.cpp searcher_test.cpp spec_test.cpp
          tile_test.cpp
  DEPENDS zeroword_search_checks)

set(neon_guest ${CMAKE_CURRENT_BINARY_DIR}/neon_guest)
target_compile_definitions(search_test PRIVATE ZEROWORD_NEON_GUEST="${neon_guest}")
find_program(AARCH64_CXX aarch64-linux-gnu-g++)
if(AARCH64_CXX)
  set(loop ${PROJECT_SOURCE_DIR}/host/search/exhaustive/cpu/inner_loop.cpp)
  file(GLOB loop_headers ${PROJECT_SOURCE_DIR}/host/search/exhaustive/core/*.hpp ${PROJECT_SOURCE_DIR}/host/search/exhaustive/cpu/*.hpp)
  add_custom_command(OUTPUT ${neon_guest}
    COMMAND ${AARCH64_CXX} -std=c++20 -O2 -Wall -Wextra -march=armv8-a+crypto -ffp-contract=off -static
            -I${PROJECT_SOURCE_DIR} -idirafter ${HIGHWAY_INCLUDEDIR} -DZEROWORD_LOOP=neon_loop
            -DZEROWORD_HIGHWAY_TARGET=HWY_NEON ${loop} ${CMAKE_CURRENT_SOURCE_DIR}/neon_guest.cpp -o ${neon_guest}
    DEPENDS ${loop} ${loop_headers} neon_guest.cpp)
  add_custom_target(neon_guest_program DEPENDS ${neon_guest})
  add_dependencies(search_test neon_guest_program)
endif()

add_subdirectory(lattice)
add_subdirectory(listing)
add_subdirectory(sample)
