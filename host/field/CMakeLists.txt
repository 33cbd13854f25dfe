set(templates Makefile any_processor.c arm_processor.c basics.c bench.c bench_system.c chain.c field.h
              inverse.c kernel.c power.c quadratic.c roots.c test.c test_field.c wiped.c wiping.c
              wiping_kernels.c x86_processor.c)
zeroword_embed(templates.inc templates ${templates})

zeroword_library(field
  SOURCES addition_chain.cpp check.cpp directory.cpp field.cpp plan.cpp reference.cpp self_test.cpp sources.cpp
          templates.cpp board_bench.cpp target_values.cpp wiping.cpp
  DEPENDS zeroword_kernels zeroword_primality)
target_include_directories(zeroword_field PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Apart, so that a program that only loads fields links no timer.
zeroword_library(tuning SOURCES tuning.cpp DEPENDS zeroword_field zeroword_timing)
