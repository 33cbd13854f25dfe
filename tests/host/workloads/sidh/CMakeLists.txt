zeroword_test(sidh SOURCES sidh_test.cpp sike_test.cpp DEPENDS zeroword_workloads zeroword_search)
