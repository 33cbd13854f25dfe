# The table of cores alone, for those who only name one.
zeroword_library(cores SOURCES estimate/cores.cpp DEPENDS zeroword_base zeroword_number)

zeroword_library(bench
  SOURCES baseline.cpp benchmark.cpp device_bench.cpp library.cpp machine.cpp plan.cpp ranking.cpp
          statistics.cpp subject.cpp timing.cpp estimate/estimator.cpp estimate/listing.cpp estimate/rows.cpp
  DEPENDS zeroword_cores zeroword_field zeroword_kernels)
