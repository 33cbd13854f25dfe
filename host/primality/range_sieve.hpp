// Strikes out the (x, c) for which 2^x·base·c ± 1 has a small prime factor. For each prime and x, those c are
// one arithmetic progression, and the next x halves its start: a prime costs little more than its marks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/number/integer.hpp"

namespace zeroword {

// The odd numbers first + i·2^step_bits, for i below `count`.
struct Progression {
  std::uint64_t first = 1;
  int step_bits = 1;
  std::uint64_t count = 0;

  std::uint64_t operator[](std::uint64_t i) const { return first + (i << step_bits); }
};

// Entry j·count + i is 1 where exponents[j] (ascending) with cofactors[i] survives. A prime always does.
std::vector<std::uint8_t> sieve_range(const Integer& base, const Progression& cofactors,
                                      std::span<const int> exponents, int sign);

}  // namespace zeroword
