zeroword_test(csidh SOURCES csidh_test.cpp DEPENDS zeroword_workloads)
