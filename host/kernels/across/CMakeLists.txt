target_sources(zeroword_kernels PRIVATE avx512.cpp avx512_places.cpp bounds.cpp builder.cpp entries.cpp
                                        interpreter.cpp operations.cpp)

target_sources(zeroword_kernels PRIVATE sve.cpp sve_selection.cpp)

add_subdirectory(additions)
add_subdirectory(products)
