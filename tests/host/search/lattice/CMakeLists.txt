zeroword_test(lattice SOURCES lattice_test.cpp DEPENDS zeroword_search)
