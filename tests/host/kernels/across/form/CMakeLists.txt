zeroword_test(across_form SOURCES builder_test.cpp random_code.cpp random_code_test.cpp
  DEPENDS zeroword_kernels zeroword_vector_machine)
