target_sources(zeroword_kernels PRIVATE carries.cpp chained_adders.cpp entries.cpp field.cpp kogge_stone.cpp
                                        number.cpp small_addition.cpp)
