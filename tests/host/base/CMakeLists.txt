zeroword_test(base
  SOURCES base_test.cpp machine_lock_test.cpp
  DEPENDS zeroword_base)
