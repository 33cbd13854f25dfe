zeroword_library(bench
  SOURCES baseline.cpp benchmark.cpp library.cpp machine.cpp plan.cpp ranking.cpp statistics.cpp
          subject.cpp timing.cpp
  DEPENDS zeroword_field zeroword_kernels)
target_sources(zeroword_bench PRIVATE device_bench.cpp)
