find_package(GTest CONFIG REQUIRED)
include(GoogleTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

zeroword_library(test_support SOURCES support/support.cpp DEPENDS GTest::gtest GTest::gmock)
target_compile_definitions(zeroword_test_support PRIVATE ZEROWORD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# zeroword_test(NAME SOURCES file... DEPENDS target...) makes the GoogleTest program NAME_test.
function(zeroword_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_DEPENDS} zeroword_test_support zeroword_settings
                                             GTest::gtest_main)
  # support.cpp registers an environment, which a test that calls none of its functions needs too.
  target_link_options(${name}_test PRIVATE LINKER:--undefined=zeroword_own_machine_lock)
  # The tests' own code is never the hot path, and GoogleTest's macros are slow to optimise.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

foreach(folder host/base host/number host/primality host/search host/kernels host/field host/bench host/calc
               cuda db server cli benchmarks)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(host/ladder/x25519)
add_subdirectory(host/ladder)
add_subdirectory(host/workloads/csidh)
add_subdirectory(host/workloads/csidh/ctidh)
if(ZEROWORD_SANITIZE MATCHES "address" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(fuzz)
endif()
add_subdirectory(host/ladder/x25519_wide)
add_subdirectory(host/workloads/curves)
add_subdirectory(host/workloads/sidh)
add_subdirectory(host/tower)
add_subdirectory(host/tower/kernels)
add_subdirectory(host/pairing)
