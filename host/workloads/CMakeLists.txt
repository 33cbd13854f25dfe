zeroword_library(workloads
  SOURCES counts.cpp table.cpp
  DEPENDS zeroword_field)

target_sources(zeroword_workloads PRIVATE ladder/ladder.cpp)
target_link_libraries(zeroword_workloads PUBLIC zeroword_ladder)

target_sources(zeroword_workloads PRIVATE
  csidh/algorithms.cpp csidh/csidh.cpp csidh/elligator.cpp csidh/lane_walk.cpp csidh/oayt.cpp
  csidh/paired_walk.cpp csidh/parameters.cpp csidh/validation.cpp csidh/variable_time.cpp csidh/walk.cpp)

target_sources(zeroword_workloads PRIVATE
  curves/chain.cpp curves/isogeny.cpp curves/ladders.cpp curves/montgomery.cpp curves/strategy.cpp
  curves/torsion.cpp curves/workspace.cpp isogeny_chain/isogeny_chain.cpp)

find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_sources(zeroword_workloads PRIVATE sidh/exchange.cpp sidh/shake.cpp sidh/sidh.cpp sidh/sike.cpp)
target_link_libraries(zeroword_workloads PRIVATE OpenSSL::Crypto)
target_sources(zeroword_workloads PRIVATE tower/tower.cpp)
target_link_libraries(zeroword_workloads PUBLIC zeroword_tower)

target_sources(zeroword_workloads PRIVATE
  csidh/ctidh/batches.cpp csidh/ctidh/chosen_multiplier.cpp csidh/ctidh/ctidh.cpp csidh/ctidh/formula.cpp
  csidh/ctidh/isogeny_formula.cpp csidh/ctidh/polynomials.cpp csidh/ctidh/program.cpp csidh/ctidh/sqrt_velu.cpp)

target_sources(zeroword_workloads PRIVATE pairing/pairing.cpp)
target_link_libraries(zeroword_workloads PUBLIC zeroword_pairing)
