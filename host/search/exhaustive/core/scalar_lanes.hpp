// The lane type of a GPU thread: one lane. cpu/simd_lanes.hpp has the same
// members over vectors; this file states what they mean.
#pragma once

#include <math.h>
#include <string.h>

#include "host/search/exhaustive/core/product.hpp"

namespace zeroword {

struct ScalarLanes {
  static constexpr int kWidth = 1;
  static constexpr int kChains = 1;  // vectors whose continued fractions run side by side, to hide latency

  using Limb = std::uint32_t;  // also has +, & and ^
  using Sizes = Size;          // also has +
  using Real = double;         // also has - and *
  using Mask = bool;

  static ZEROWORD_INLINE Limb limb(std::uint32_t value) { return value; }
  static ZEROWORD_INLINE Sizes sizes(Size value) { return value; }
  static ZEROWORD_INLINE Real real(double value) { return value; }
  // The values read(0), read(1), … across the lanes.
  template <class Read>
  static ZEROWORD_INLINE Limb gather_limbs(Read read) {
    return read(0);
  }
  template <class Read>
  static ZEROWORD_INLINE Sizes gather_sizes(Read read) {
    return read(0);
  }

  // The low half of a·b + addend + carry; the high half goes to carry.
  static ZEROWORD_INLINE Limb multiply_add(Limb a, Limb b, Limb addend, Limb& carry) {
    const std::uint64_t sum = std::uint64_t{a} * b + addend + carry;
    carry = static_cast<Limb>(sum >> 32);
    return static_cast<Limb>(sum);
  }
  // Bits shift to shift + 31 of high:low, for a shift below 32.
  static ZEROWORD_INLINE Limb window(Limb high, Limb low, int shift) {
    return static_cast<Limb>((std::uint64_t{high} << 32 | low) >> shift);
  }
  // A size in whole 32-bit words, rounded down.
  static ZEROWORD_INLINE Limb whole_limbs(Sizes size) {
    return static_cast<Limb>(size >> (kSizeFractionBits + 5));
  }
  static ZEROWORD_INLINE Limb count_if(Limb count, Mask mask) { return count + (mask ? 1 : 0); }
  static ZEROWORD_INLINE std::uint64_t sum(Limb counts) { return counts; }

  static ZEROWORD_INLINE Mask is_zero(Limb value) { return value == 0; }
  static ZEROWORD_INLINE Mask exceeds(Limb value, int bound) { return static_cast<int>(value) > bound; }
  static ZEROWORD_INLINE Mask below(Sizes size, Size bound) { return size < bound; }
  static ZEROWORD_INLINE Mask reaches(Sizes size, Size bound) { return size >= bound; }
  static ZEROWORD_INLINE Mask none() { return false; }
  static ZEROWORD_INLINE Mask both(Mask a, Mask b) { return a && b; }
  static ZEROWORD_INLINE Mask either(Mask a, Mask b) { return a || b; }
  static ZEROWORD_INLINE bool any(Mask mask) { return mask; }
  static ZEROWORD_INLINE unsigned lanes_of(Mask mask) { return mask ? 1 : 0; }

  // 1.high low in binary, cut to 52 places.
  static ZEROWORD_INLINE Real one_point(Limb high, Limb low) {
    const std::uint64_t bits = 0x3ff0000000000000 | (std::uint64_t{high} << 32 | low) >> 12;
    Real value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  static ZEROWORD_INLINE Real plus_product(Real base, Real a, Real b) { return fma(a, b, base); }
  static ZEROWORD_INLINE Real minus_product(Real base, Real a, Real b) { return fma(-a, b, base); }
  static ZEROWORD_INLINE Real select(Mask mask, Real yes, Real no) { return mask ? yes : no; }

  // Whether |value| ≥ bound, in the lanes of `among`. The low 32 bits of the bound are zero.
  static ZEROWORD_INLINE Mask still_at_least(Mask among, Real value, Real bound) {
#ifdef __CUDA_ARCH__
    // An integer comparison leaves the FP64 units to the arithmetic.
    return among && (__double2hiint(value) & 0x7fffffff) >= __double2hiint(bound);
#else
    return among && fabs(value) >= bound;
#endif
  }

  // The integer nearest to a/b, where a/b may be off by 2^-14 of itself; 0 outside `among`.
  static ZEROWORD_INLINE Real quotient(Mask among, Real a, Real b) {
    return among ? nearest(a, reciprocal(b)) : 0;
  }

  // Good to 38 bits or more.
  static ZEROWORD_INLINE Real fine_reciprocal(Real value) {
    const Real rough = reciprocal(value);
    return fma(rough, fma(-value, rough, 1.0), rough);
  }
  static ZEROWORD_INLINE Mask is_zero_real(Real value) { return value == 0; }

  // The integer nearest to a·b: a sum with 1.5·2^52 keeps no fraction.
  static ZEROWORD_INLINE Real nearest(Real a, Real b) { return fma(a, b, 0x1.8p52) - 0x1.8p52; }

  // Good to about 20 bits on a GPU, where it takes one instruction.
  static ZEROWORD_INLINE Real reciprocal(Real value) {
#ifdef __CUDA_ARCH__
    Real result;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(value));
    return result;
#else
    return 1 / value;
#endif
  }
};

}  // namespace zeroword
