zeroword_test(number SOURCES factors_test.cpp integer_test.cpp notation_test.cpp DEPENDS zeroword_number)
