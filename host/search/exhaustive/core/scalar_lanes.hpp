// The lane type of a GPU thread, and of a CPU without SIMD: one lane. cpu/simd_lanes.hpp has the same
// members over vectors; this file states what they mean.
#pragma once

#include "host/search/exhaustive/core/product.hpp"

namespace zeroword {

struct ScalarLanes {
  static constexpr int kWidth = 1;

  using Limb = std::uint32_t;  // also has + and &
  using Sizes = Size;          // also has +
  using Mask = bool;

  static ZEROWORD_INLINE Limb limb(std::uint32_t value) { return value; }
  static ZEROWORD_INLINE Sizes sizes(Size value) { return value; }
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
  static ZEROWORD_INLINE Limb least(Limb a, Limb b) { return a < b ? a : b; }
  static ZEROWORD_INLINE Limb nonzero_unless(Mask mask, Limb value) { return mask ? value : 1; }
  static ZEROWORD_INLINE Limb count_if(Limb count, Mask mask) { return count + (mask ? 1 : 0); }
  static ZEROWORD_INLINE std::uint64_t sum(Limb counts) { return counts; }

  static ZEROWORD_INLINE Mask is_zero(Limb value) { return value == 0; }
  static ZEROWORD_INLINE Mask exceeds(Limb value, int bound) { return static_cast<int>(value) > bound; }
  static ZEROWORD_INLINE Mask below(Sizes size, Size bound) { return size < bound; }
  static ZEROWORD_INLINE Mask reaches(Sizes size, Size bound) { return size >= bound; }
  static ZEROWORD_INLINE Mask none() { return false; }
  static ZEROWORD_INLINE Mask both(Mask a, Mask b) { return a && b; }
  static ZEROWORD_INLINE bool any(Mask mask) { return mask; }
  static ZEROWORD_INLINE unsigned lanes_of(Mask mask) { return mask ? 1 : 0; }

  // A vector of 32-bit lanes, where no product needs its high half. It holds the lanes of so many Limbs, in
  // turn: its lane i is lane i / kInterleaved of Limb i % kInterleaved.
  static constexpr int kInterleaved = 1;
  using Packed = std::uint32_t;  // also has + and *, modulo 2^32

  static ZEROWORD_INLINE Packed packed(std::uint32_t value) { return value; }
  // Of the Limbs read(0), read(1), ….
  template <class Read>
  static ZEROWORD_INLINE Packed pack(Read read) {
    return read(0);
  }
  static ZEROWORD_INLINE void store(Packed value, std::uint32_t* lanes) { *lanes = value; }
  // As window(), for a shift of 1 to 31.
  static ZEROWORD_INLINE Packed packed_window(Packed high, Packed low, int shift) {
    return window(high, low, shift);
  }
  // A bit for each lane of read(0), …, read(Count − 1), in that order, that is below the bound as a signed
  // number.
  template <class Bits, int Count, class Read>
  static ZEROWORD_INLINE Bits lanes_below(Read read, Packed bound) {
    Bits bits = 0;
    ZEROWORD_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (static_cast<std::int32_t>(read(i)) < static_cast<std::int32_t>(bound)) bits |= Bits{1} << i;
    }
    return bits;
  }
};

}  // namespace zeroword
