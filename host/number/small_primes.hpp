// Primes that fit in a word.
#pragma once

#include <cstdint>
#include <vector>

namespace zeroword {

// Exact for every word.
bool is_prime(std::uint64_t n);

// The primes from `low` to `high`, both included, ascending; only the first `limit`, so that a caller can
// refuse a huge range without walking it.
std::vector<std::uint64_t> primes_between(std::uint64_t low, std::uint64_t high,
                                          std::size_t limit = SIZE_MAX);

// The primes below 2^16, which trial division uses.
const std::vector<std::uint64_t>& trial_primes();

}  // namespace zeroword
