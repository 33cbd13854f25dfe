zeroword_test(base SOURCES base_test.cpp DEPENDS zeroword_base)
