zeroword_library(calc
  SOURCES calculation.cpp calculator.cpp digits.cpp line_splitter.cpp row_parser.cpp
  DEPENDS zeroword_field zeroword_number)
target_sources(zeroword_calc PRIVATE contest.cpp inversion.cpp ladder.cpp pipeline.cpp rows.cpp workers.cpp)
