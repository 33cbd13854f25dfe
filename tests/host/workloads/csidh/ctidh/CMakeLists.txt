zeroword_test(ctidh SOURCES ctidh_test.cpp DEPENDS zeroword_workloads)
