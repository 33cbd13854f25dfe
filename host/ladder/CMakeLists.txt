zeroword_embed(ladder_templates.inc templates
  classic.c common.c entries.c exchange.c exchange.h four_way.c ladder.h special.c test.c)

zeroword_library(ladder SOURCES specials.cpp DEPENDS zeroword_field)
target_sources(zeroword_ladder PRIVATE check.cpp choice.cpp curve.cpp ladder.cpp sources.cpp)
target_include_directories(zeroword_ladder PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(x25519)
target_link_libraries(zeroword_ladder PUBLIC zeroword_x25519)
add_subdirectory(x25519_wide)
