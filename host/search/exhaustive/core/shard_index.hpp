// From the number of a shard to its outer product, with no list of shards.
//
// Shards are the exponent vectors of the generators in lexicographic order. A table holds, for each
// generator and each amount of size already used, how many ways remain to go on. Sizes are rounded down to
// coarse cells there, so the table admits a few vectors that are too large: those shards are empty.
#pragma once

#include "host/search/exhaustive/core/product.hpp"

namespace zeroword {

// One step of an outer prime: prime · in_tile, since the tile supplies the powers in between.
struct Generator {
  std::uint32_t prime;
  std::uint32_t in_tile;  // the power of the prime that divides the tile
  Size step;
  Size limit;  // the generators up to this one multiply to less than this
};

struct ShardIndex {
  const Generator* generators;
  const std::uint64_t* completions;  // (count + 1) rows of `cells` entries
  int count;
  int cells;
  int cell_shift;

  ZEROWORD_INLINE std::uint64_t completions_from(int generator, int used_cells) const {
    return completions[generator * cells + used_cells];
  }
  ZEROWORD_INLINE int cells_of(Size size) const { return static_cast<int>(size >> cell_shift); }

  // Calls visit(generator, steps, cells used before) for each generator that the shard takes at least
  // once. Returns the size of the outer product, or kBeyondEveryWindow for an empty shard.
  template <class Visit>
  ZEROWORD_INLINE Size decode(std::uint64_t shard, Visit visit) const {
    Size size = 0;
    bool fits = true;
    for (int g = 0, used = 0; g < count && shard != 0; ++g) {
      int steps = 0, reached = used;
      while (shard >= completions_from(g + 1, reached)) {
        shard -= completions_from(g + 1, reached);
        reached = used + cells_of(++steps * generators[g].step);
      }
      if (steps == 0) continue;
      visit(g, steps, used);
      used = reached;
      size += steps * generators[g].step;
      fits = fits && size < generators[g].limit;
    }
    return fits ? size : kBeyondEveryWindow;
  }
};

ZEROWORD_INLINE void take_step(Product& product, const Generator& generator, int limbs) {
  scale_limbs(product, generator.prime, limbs);
  if (generator.in_tile != 1) scale_limbs(product, generator.in_tile, limbs);
  product.size += generator.step;
}

}  // namespace zeroword
