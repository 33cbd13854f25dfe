# The table of cores alone, for those who only name one.
zeroword_library(cores SOURCES estimate/cores.cpp DEPENDS zeroword_base zeroword_number)

# What tuning shares with the benchmarks, which use tuned fields.
zeroword_library(timing SOURCES statistics.cpp timing.cpp DEPENDS zeroword_kernels)

zeroword_library(bench
  SOURCES baseline.cpp benchmark.cpp device_bench.cpp library.cpp machine.cpp plan.cpp ranking.cpp subject.cpp
          validation.cpp venues.cpp estimate/estimator.cpp estimate/listing.cpp estimate/rows.cpp
          whole/counted_run.cpp whole/estimate.cpp whole/measure.cpp whole/plan.cpp
  DEPENDS zeroword_cores zeroword_field zeroword_tuning zeroword_workloads zeroword_kernels)
