zeroword_test(across_additions SOURCES additions_test.cpp sve_test.cpp DEPENDS zeroword_kernels)
