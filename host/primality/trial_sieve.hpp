// Strikes out the x for which 2^x·m ± 1 has a small prime factor, without forming those numbers: m is reduced
// once modulo a word-sized product of primes, and each further x is then one doubling in that word.
#pragma once

#include <vector>

#include "host/number/integer.hpp"

namespace zeroword {

// The x of `exponents` (ascending) that survive. One for which 2^x·m ± 1 is prime always does.
std::vector<int> sieve_exponents(const Integer& m, std::vector<int> exponents, int sign = -1);

}  // namespace zeroword
