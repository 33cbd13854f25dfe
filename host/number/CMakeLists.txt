zeroword_library(number
  SOURCES dumps.cpp expression.cpp factors.cpp form.cpp integer.cpp notation.cpp published.cpp small_primes.cpp
          text.cpp typography.cpp
  DEPENDS zeroword_base FLINT::FLINT)
