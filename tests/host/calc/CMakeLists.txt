zeroword_test(calc
  SOURCES calculator_test.cpp pipeline_test.cpp
  DEPENDS zeroword_calc)
