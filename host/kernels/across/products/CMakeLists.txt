target_sources(zeroword_kernels PRIVATE columns.cpp entries.cpp multiply.cpp reduce.cpp rows.cpp schedule.cpp)
