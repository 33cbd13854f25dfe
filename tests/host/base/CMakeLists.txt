zeroword_test(base SOURCES base_test.cpp DEPENDS zeroword_base)
target_sources(base_test PRIVATE machine_lock_test.cpp)
