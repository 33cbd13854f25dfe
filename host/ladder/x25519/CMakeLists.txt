zeroword_embed(x25519_templates.inc templates batch.c four_way.c lanes.c scalar_field.c)

zeroword_library(x25519
  SOURCES arithmetic.cpp emitter.cpp five_limbs.cpp nine_limbs.cpp step.cpp ten_limbs.cpp vector_code.cpp x25519.cpp
  DEPENDS zeroword_field)
target_include_directories(zeroword_x25519 PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
