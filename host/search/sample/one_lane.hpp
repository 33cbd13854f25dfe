// The lane type of a GPU thread, and of a CPU without SIMD. vector_lanes.hpp has the same members.
#pragma once

#include <math.h>
#include <string.h>

#include "host/search/sample/words.hpp"

namespace zeroword::sample {

struct OneLane {
  static constexpr int kWidth = 1;
  static constexpr int kChains = 1;

  using Word = std::uint64_t;
  using Real = double;
  using Mask = bool;

  static ZEROWORD_INLINE Real as_real(Word bits) {
    Real value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  static ZEROWORD_INLINE Word as_word(Real value) {
    Word bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
  }
  // The product of the low 32 bits of each.
  static ZEROWORD_INLINE Word multiply_halves(Word a, Word b) {
    return Word{static_cast<std::uint32_t>(a)} * static_cast<std::uint32_t>(b);
  }
  // Each rounds once.
  static ZEROWORD_INLINE Real plus_product(Real base, Real a, Real b) { return fma(a, b, base); }
  static ZEROWORD_INLINE Real minus_product(Real base, Real a, Real b) { return fma(-a, b, base); }

  static ZEROWORD_INLINE Real keep(Mask mask, Real value) { return mask ? value : 0; }
  static ZEROWORD_INLINE Mask both(Mask a, Mask b) { return a && b; }
  static ZEROWORD_INLINE Mask either(Mask a, Mask b) { return a || b; }
  static ZEROWORD_INLINE bool any(Mask mask) { return mask; }
};

}  // namespace zeroword::sample
