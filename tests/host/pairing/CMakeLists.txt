zeroword_test(pairing SOURCES curve_test.cpp pairing_test.cpp DEPENDS zeroword_calc zeroword_workloads)
