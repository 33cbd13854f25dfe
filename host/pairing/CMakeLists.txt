zeroword_library(pairing
  SOURCES affine.cpp chain.cpp curve.cpp cyclotomic.cpp membership.cpp pairing.cpp projective.cpp
  DEPENDS zeroword_tower)
