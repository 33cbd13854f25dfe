// The primes of the curves of Barreto, Lynn and Scott, which are polynomials in a seed z ≡ 1 mod 3:
// r = z^(k/3) − z^(k/6) + 1 and p = (z − 1)²·r/3 + z, for the embedding degree k.
#pragma once

#include <optional>

#include "host/number/integer.hpp"

namespace zeroword {

struct BlsSeed {
  int degree = 12;  // k: 12 or 24
  Integer z;

  Integer r() const;
  Integer cofactor() const;  // the curve has cofactor·r points over Fp
  Integer p() const;
};

// Throws InputError where the seed gives no whole p. Neither p nor r need be prime.
BlsSeed make_bls_seed(int degree, const Integer& z);

// The seed that gives this p, if there is one.
std::optional<BlsSeed> bls_seed_of(const Integer& p);

}  // namespace zeroword
