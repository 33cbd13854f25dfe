zeroword_library(calc
  SOURCES byte_strings.cpp calculation.cpp calculator.cpp contest.cpp digits.cpp exchange.cpp inversion.cpp
          ladder.cpp line_splitter.cpp pairer.cpp pipeline.cpp row_parser.cpp rows.cpp workers.cpp
  DEPENDS zeroword_field zeroword_ladder zeroword_number zeroword_pairing)
