zeroword_library(calc
  SOURCES calculation.cpp calculator.cpp contest.cpp digits.cpp inversion.cpp ladder.cpp line_splitter.cpp
          pipeline.cpp row_parser.cpp rows.cpp workers.cpp
  DEPENDS zeroword_field zeroword_number)
