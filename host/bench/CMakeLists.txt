zeroword_library(bench
  SOURCES baseline.cpp benchmark.cpp device_bench.cpp library.cpp machine.cpp plan.cpp ranking.cpp
          statistics.cpp subject.cpp timing.cpp
  DEPENDS zeroword_field zeroword_kernels)
