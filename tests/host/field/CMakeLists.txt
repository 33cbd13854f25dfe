zeroword_test(field SOURCES field_test.cpp plan_test.cpp DEPENDS zeroword_tuning)
