target_sources(zeroword_kernels PRIVATE calls.cpp columns.cpp emitter.cpp entries.cpp listing.cpp one_flag.cpp overlap.cpp
                                        selection.cpp)
