// The two choices that decide how a spec falls into shards.
#pragma once

#include <cstdint>

#include "host/search/spec.hpp"

namespace zeroword {

// The primes of --primes whose exponents no bound limits within --m-bits. Only they can be inner or in the
// tile.
std::vector<std::uint32_t> unbounded_primes(const Spec& spec);

// One more than the exponent of the prime in the tile.
int stride_in(std::uint32_t tile, std::uint32_t prime);

struct Cut {
  std::uint32_t tile =
      1;                 // a product of unbounded primes, other than those that the sieve covers (cover.hpp)
  int inner_primes = 0;  // so many of the smallest unbounded primes take every exponent within one shard

  int covered_primes() const;
};

// The largest multiplier for which the sieve misses nothing: 0.33·2^word.
std::uint32_t largest_multiplier(const Spec& spec);

// The tile that leaves the sieve the fewest bases, and shards as large as they can be while the inner
// tables stay small and a shard's hits take about a second at most.
Cut choose_cut(const Spec& spec);

// How far the multipliers over the covered primes should go. It is no part of the plan.
std::uint32_t choose_reach(const Spec& spec, const Cut& cut);

// Whether the tile is safe and made of the right primes, and the inner tables are of bounded size.
bool is_valid_cut(const Spec& spec, const Cut& cut);

}  // namespace zeroword
