zeroword_library(tower_kernels
  SOURCES ../kernels.cpp arithmetic.cpp field_circuit.cpp formulas.cpp kernel_circuit.cpp kernel_set.cpp
  DEPENDS zeroword_field)
target_link_libraries(zeroword_tower PUBLIC zeroword_tower_kernels)
