zeroword_library(calc
  SOURCES byte_strings.cpp calculation.cpp calculator.cpp cells.cpp contest.cpp digits.cpp exchange.cpp header.cpp
          inversion.cpp ladder.cpp line_splitter.cpp operand_names.cpp pairer.cpp pipeline.cpp row_parser.cpp rows.cpp
          workers.cpp
  DEPENDS zeroword_field zeroword_ladder zeroword_number zeroword_pairing ${CSV_LIBRARY})
