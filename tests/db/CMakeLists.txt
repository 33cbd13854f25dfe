zeroword_library(test_database SOURCES test_database.cpp DEPENDS zeroword_db GTest::gtest)

# Like zeroword_test, but CTest runs the program once, so that its tests share one server and one initdb.
function(zeroword_database_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_DEPENDS} zeroword_test_database zeroword_test_support
                                             zeroword_settings GTest::gtest_main)
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

zeroword_database_test(db
  SOURCES full_disk_test.cpp job_session_test.cpp migrations_test.cpp private_server_test.cpp store_test.cpp)
