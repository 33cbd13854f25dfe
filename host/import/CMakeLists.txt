zeroword_library(import
  SOURCES board_log.cpp csv_rows.cpp entry.cpp json_rows.cpp line_rows.cpp lines.cpp reader.cpp row.cpp
          sieve_rows.cpp
  DEPENDS zeroword_calc zeroword_primality nlohmann_json::nlohmann_json)
# The proofs take the time, and the JSON library is slow to optimise.
target_compile_options(zeroword_import PRIVATE $<$<CONFIG:Release>:-O1>)
