target_sources(zeroword_kernels PRIVATE entries.cpp facts.cpp neon.cpp neon_selection.cpp split_products.cpp
                                        sve.cpp sve_selection.cpp vector_code.cpp)
