zeroword_test(recipes SOURCES halves_test.cpp pseudo_mersenne_test.cpp DEPENDS zeroword_field)
