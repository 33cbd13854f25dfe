zeroword_embed(tower_templates.inc templates
  common.c counting.c extension.c extension.h lower.h plain.c plain_lower.c plain_top.c plain_xi.c test.c top.h
  tower.h)

zeroword_library(tower
  SOURCES check.cpp choice.cpp counting.cpp products.cpp reference.cpp self_test.cpp sources.cpp templates.cpp
          tower.cpp trials.cpp
  DEPENDS zeroword_field)
target_include_directories(zeroword_tower PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(kernels)
