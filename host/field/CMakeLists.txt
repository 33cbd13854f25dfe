set(templates Makefile any_processor.c basics.c chain.c field.h inverse.c kernel.c power.c quadratic.c
              roots.c test.c test_field.c x86_processor.c)
set(embedded "")
foreach(template IN LISTS templates)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS templates/${template}.in)
  file(READ templates/${template}.in text)
  string(APPEND embedded "{\"${template}\", R\"template(${text})template\"},\n")
endforeach()
# Unlike file(CONFIGURE), this leaves the templates' own @WORDS@ alone.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/templates.new "${embedded}")
configure_file(${CMAKE_CURRENT_BINARY_DIR}/templates.new templates.inc COPYONLY)

zeroword_library(field
  SOURCES addition_chain.cpp check.cpp directory.cpp field.cpp plan.cpp reference.cpp self_test.cpp sources.cpp
          templates.cpp
  DEPENDS zeroword_kernels zeroword_primality)
target_include_directories(zeroword_field PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Apart, because the benchmarks whose timing it uses load fields themselves.
zeroword_library(tuning SOURCES tuning.cpp DEPENDS zeroword_field zeroword_bench)
