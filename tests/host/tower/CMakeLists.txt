zeroword_test(tower SOURCES tower_test.cpp DEPENDS zeroword_tower zeroword_workloads)
