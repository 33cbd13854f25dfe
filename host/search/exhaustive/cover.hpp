// The sieve's bases over the smallest primes.
//
// One continued fraction tests a base times every product of these primes up to some reach. Their exponents
// fill a simplex, which holds three times as many points as the largest box inside it. Simplices do not tile,
// so the bases only cover: a few candidates are tested twice, and 1.7 times fewer bases are needed than with
// boxes. Bases on a lattice cover the bulk, and the gaps along the faces are filled one by one.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/search/exhaustive/core/product.hpp"

namespace zeroword {

constexpr int kMostCoveredPrimes = 3;
using CoveredExponents = std::array<int, kMostCoveredPrimes>;

struct Cover {
  std::vector<Factor> multipliers;      // every product of the primes up to the reach
  std::vector<CoveredExponents> bases;  // each product below the limit is a base times a multiplier
};

Cover make_cover(std::span<const std::uint32_t> primes, std::uint32_t reach, Size limit);

}  // namespace zeroword
