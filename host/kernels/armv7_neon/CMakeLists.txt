target_sources(zeroword_kernels PRIVATE cascade.cpp emitter.cpp entries.cpp interleave.cpp multiplication.cpp
                                        reductions.cpp)
