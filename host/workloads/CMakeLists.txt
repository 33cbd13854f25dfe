zeroword_library(workloads
  SOURCES counts.cpp table.cpp
  DEPENDS zeroword_field)
