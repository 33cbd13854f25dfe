// The one entry to both inner loops.
#pragma once

#include "host/search/exhaustive/core/divisor_sieve.hpp"
#include "host/search/exhaustive/core/odometer.hpp"

namespace zeroword {

// How many entries of `across` one call of run_pairs takes.
template <class Lanes>
ZEROWORD_INLINE int block_width(EngineKind engine) {
  return Lanes::kWidth * (engine == EngineKind::kSieve ? Lanes::kInterleaved : 1);
}

// For the sieve, `across` holds inner bases and `each` roots. Returns what it covered: bases for the sieve,
// candidates for the odometer.
template <class Lanes, class LoopShape, class Flag>
ZEROWORD_INLINE std::uint64_t run_pairs(const Launch& launch, const Product* across, int across_count,
                                        const Product* each, int each_count, Flag flag) {
  constexpr int kLimbs = LoopShape::kLimbs, kWord = LoopShape::kWord;
  if constexpr (LoopShape::kEngine == EngineKind::kSieve) {
    return DivisorSieve<Lanes, kLimbs, kWord>::run(launch, across, across_count, each, each_count, flag);
  } else {
    return turn_pairs<Lanes, kLimbs, kWord>(launch, across, across_count, each, each_count, flag);
  }
}

}  // namespace zeroword
