zeroword_test(primality SOURCES certificate_test.cpp proof_test.cpp screen_test.cpp DEPENDS zeroword_primality)
