// What one GPU thread does at each stage of a launch.
#pragma once

#include "cuda/runtime.hpp"
#include "host/search/exhaustive/core/integer_fraction.hpp"
#include "host/search/exhaustive/core/pairs.hpp"
#include "host/search/exhaustive/core/shard_index.hpp"

namespace zeroword::cuda {

// The outer products of a launch: slot i is shard i / multiplier_count, times multiplier i %
// multiplier_count.
struct OuterSlots {
  ShardIndex index;
  const Factor* multipliers;
  std::uint32_t multiplier_count;
  std::uint64_t first_shard;
  Product fixed;
  int limbs;
};

struct SizeOfSlot {
  OuterSlots slots;

  ZEROWORD_INLINE Size operator()(std::uint32_t slot) const {
    const Size outer =
        slots.index.decode(slots.first_shard + slot / slots.multiplier_count, [](int, int, int) {});
    return slots.fixed.size + outer + slots.multipliers[slot % slots.multiplier_count].size;
  }
};

struct ProductOfSlot {
  OuterSlots slots;

  ZEROWORD_INLINE Product operator()(std::uint32_t slot, Size size) const {
    Product product = slots.fixed;
    product.origin = {0, slot / slots.multiplier_count, slot % slots.multiplier_count};
    slots.index.decode(slots.first_shard + product.origin.shard, [&](int generator, int steps, int) {
      for (int i = 0; i < steps; ++i) take_step(product, slots.index.generators[generator], slots.limbs);
    });
    scale_limbs(product, slots.multipliers[product.origin.multiplier].value, slots.limbs);
    product.size = size;
    return product;
  }
};

struct Counters {
  unsigned long long flagged, covered;
};

struct PairGrid {
  Launch launch;
  const Product* across;  // one for each column
  const Product* each;    // `slice` of them for each row
  int each_count;
  int slice;
  Origin* flags;
  unsigned long long capacity;
  Counters* counters;
};

template <class Lanes, class LoopShape>
struct SearchPairs {
  PairGrid grid;

  ZEROWORD_INLINE void operator()(int column, int row) const {
    const Product* own = grid.across + column;
    const Product* others = grid.each + row * grid.slice;
    const int rest = grid.each_count - row * grid.slice;
    const int count = rest < grid.slice ? rest : grid.slice;
    // Most of the grid lies outside the window, and both lists are sorted.
    if (own->size + others[0].size >= grid.launch.high ||
        own->size + others[count - 1].size < grid.launch.least_pair()) {
      return;
    }
    const std::uint64_t covered =
        run_pairs<Lanes, LoopShape>(grid.launch, own, 1, others, count, [&](const Origin& origin) {
          const unsigned long long slot = add_to_counter(&grid.counters->flagged, 1);
          if (slot < grid.capacity) grid.flags[slot] = origin;
        });
    add_to_counter(&grid.counters->covered, covered);
  }
};

}  // namespace zeroword::cuda
