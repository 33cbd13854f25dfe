zeroword_test(calc SOURCES calculator_test.cpp DEPENDS zeroword_calc)
target_sources(calc_test PRIVATE pipeline_test.cpp)
