zeroword_library(workloads
  SOURCES counts.cpp table.cpp
  DEPENDS zeroword_field)

target_sources(zeroword_workloads PRIVATE ladder/ladder.cpp)
target_link_libraries(zeroword_workloads PUBLIC zeroword_ladder)

target_sources(zeroword_workloads PRIVATE csidh/algorithms.cpp csidh/elligator.cpp csidh/parameters.cpp)
