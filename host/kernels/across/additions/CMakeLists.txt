target_sources(zeroword_kernels PRIVATE carries.cpp chained_adders.cpp entries.cpp number.cpp word_adders.cpp)
