zeroword_library(sample_checks SOURCES checks.cpp DEPENDS zeroword_search zeroword_test_support GTest::gtest)
zeroword_test(sample SOURCES sample_test.cpp DEPENDS zeroword_sample_checks)

# The row loop with the real NEON instructions, under qemu, against the portable one.
find_program(QEMU_AARCH64 qemu-aarch64)
if(AARCH64_CXX AND QEMU_AARCH64)
  set(compile ${AARCH64_CXX} -std=c++20 -O2 -Wall -Wextra -ffp-contract=off -I${PROJECT_SOURCE_DIR})
  set(row_loop ${PROJECT_SOURCE_DIR}/host/search/sample/row_loop.cpp)
  file(GLOB row_loop_headers ${PROJECT_SOURCE_DIR}/host/search/sample/*.hpp)
  add_custom_command(OUTPUT sample_neon_guest
    COMMAND ${compile} -c -DZEROWORD_LOOP=portable_row_loop ${row_loop} -o portable_row_loop.o
    COMMAND ${compile} -static -DZEROWORD_LOOP=neon_row_loop -DZEROWORD_VECTORS ${row_loop} portable_row_loop.o
            ${CMAKE_CURRENT_SOURCE_DIR}/neon_guest.cpp -o sample_neon_guest
    DEPENDS ${row_loop} ${row_loop_headers} neon_guest.cpp)
  add_custom_target(sample_neon_program ALL DEPENDS sample_neon_guest)
  add_test(NAME EmulatedNeon.SamplesAsThePortableLoopDoes COMMAND ${QEMU_AARCH64} sample_neon_guest)
else()
  add_test(NAME EmulatedNeon.SamplesAsThePortableLoopDoes
           COMMAND ${CMAKE_COMMAND} -E echo "skipped: needs aarch64-linux-gnu-g++ and qemu-aarch64")
  set_tests_properties(EmulatedNeon.SamplesAsThePortableLoopDoes PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
