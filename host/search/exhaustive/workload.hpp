// What one engine needs of a plan, on any device.
#pragma once

#include <memory>
#include <vector>

#include "host/search/exhaustive/core/launch.hpp"
#include "host/search/exhaustive/core/shard_index.hpp"
#include "host/search/shard_range.hpp"
#include "host/search/sizes.hpp"

namespace zeroword {

class ShardSpace;

// The engine runs over the pairs of an outer product (times each multiplier) and an entry of `inner`.
struct Workload {
  // `space` must outlive it.
  Workload(const ShardSpace& space, EngineKind engine);

  // The outer products of the range, times each multiplier, ascending. Shards count from range.first.
  std::vector<Product> outer_products(ShardRange range) const;
  // What the engine must have covered after this range.
  std::uint64_t expected_cover(ShardRange range) const;

  const ShardSpace& space;
  Launch launch{};
  ShardIndex index;
  Product fixed{};
  std::vector<Factor> multipliers;  // only 1 for the sieve, whose tile holds the others
  std::vector<Product> inner;       // ascending
  std::vector<Factor> tile;         // the sieve's multipliers
  SizeTable inner_sizes;
};

// For multipliers up to `largest` that divide the product of these primes, which has at most 76 bits.
Tile make_tile(const Factor& largest, std::vector<std::uint32_t> prime_factors);

}  // namespace zeroword
