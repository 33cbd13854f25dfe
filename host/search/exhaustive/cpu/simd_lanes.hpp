// ScalarLanes (which documents the members) over the vectors of the instruction set that this file is
// compiled for. Each 32-bit limb has a 64-bit lane, where its products fit.
#pragma once

#include <hwy/highway.h>

#include "host/search/exhaustive/core/product.hpp"

HWY_BEFORE_NAMESPACE();
namespace zeroword::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct SimdLanes {
  using Words = hn::ScalableTag<std::uint64_t>;
  using Halves = hn::Repartition<std::uint32_t, Words>;
  using Signed = hn::RebindToSigned<Words>;

  static constexpr int kWidth = hn::MaxLanes(Words());

  using Limb = hn::Vec<Words>;
  using Sizes = hn::Vec<Signed>;
  using Mask = hn::Mask<Words>;

  static ZEROWORD_INLINE Limb limb(std::uint32_t value) { return hn::Set(Words(), value); }
  static ZEROWORD_INLINE Sizes sizes(Size value) { return hn::Set(Signed(), value); }
  template <class Tag, class Read>
  static ZEROWORD_INLINE hn::Vec<Tag> gather(Read read) {
    hn::TFromD<Tag> values[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) values[lane] = read(lane);
    return hn::LoadU(Tag(), values);
  }
  template <class Read>
  static ZEROWORD_INLINE Limb gather_limbs(Read read) {
    return gather<Words>(read);
  }
  template <class Read>
  static ZEROWORD_INLINE Sizes gather_sizes(Read read) {
    return gather<Signed>(read);
  }

  static ZEROWORD_INLINE Limb multiply_add(Limb a, Limb b, Limb addend, Limb& carry) {
    const Limb sum = hn::MulEven(hn::BitCast(Halves(), a), hn::BitCast(Halves(), b)) + addend + carry;
    carry = hn::ShiftRight<32>(sum);
    return sum & limb(0xffffffff);
  }
  static ZEROWORD_INLINE Limb window(Limb high, Limb low, int shift) {
    return hn::ShiftRightSame(hn::ShiftLeft<32>(high) | low, shift) & limb(0xffffffff);
  }
  static ZEROWORD_INLINE Limb whole_limbs(Sizes size) {
    return hn::ShiftRight<kSizeFractionBits + 5>(hn::BitCast(Words(), size));
  }
  static ZEROWORD_INLINE Limb least(Limb a, Limb b) {
    return hn::BitCast(Words(), hn::Min(hn::BitCast(Halves(), a), hn::BitCast(Halves(), b)));
  }
  static ZEROWORD_INLINE Limb nonzero_unless(Mask mask, Limb value) {
    return hn::IfThenElse(mask, value, limb(1));
  }
  static ZEROWORD_INLINE Limb count_if(Limb count, Mask mask) {
    return count - hn::VecFromMask(Words(), mask);
  }
  static ZEROWORD_INLINE std::uint64_t sum(Limb counts) {
    return hn::GetLane(hn::SumOfLanes(Words(), counts));
  }

  static ZEROWORD_INLINE Mask is_zero(Limb value) { return value == limb(0); }
  static ZEROWORD_INLINE Mask exceeds(Limb value, int bound) {
    return hn::RebindMask(Words(), hn::BitCast(Signed(), value) > sizes(bound));
  }
  static ZEROWORD_INLINE Mask below(Sizes size, Size bound) {
    return hn::RebindMask(Words(), size < sizes(bound));
  }
  static ZEROWORD_INLINE Mask reaches(Sizes size, Size bound) {
    return hn::RebindMask(Words(), size > sizes(bound - 1));
  }
  static ZEROWORD_INLINE Mask none() { return hn::FirstN(Words(), 0); }
  static ZEROWORD_INLINE Mask both(Mask a, Mask b) { return hn::And(a, b); }
  static ZEROWORD_INLINE bool any(Mask mask) { return !hn::AllFalse(Words(), mask); }
  static ZEROWORD_INLINE unsigned lanes_of(Mask mask) { return bits_of(Words(), mask); }
  template <class Tag>
  static ZEROWORD_INLINE unsigned bits_of(Tag tag, hn::Mask<Tag> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(tag, mask, bytes);
    return hn::MaxLanes(Tag()) > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
  }

  static constexpr int kInterleaved = 2;
  using Packed = hn::Vec<Halves>;

  static ZEROWORD_INLINE Packed packed(std::uint32_t value) { return hn::Set(Halves(), value); }
  template <class Read>
  static ZEROWORD_INLINE Packed pack(Read read) {
    return hn::BitCast(Halves(), read(0) | hn::ShiftLeft<32>(read(1)));
  }
  static ZEROWORD_INLINE void store(Packed value, std::uint32_t* lanes) {
    hn::StoreU(value, Halves(), lanes);
  }
  static ZEROWORD_INLINE Packed packed_window(Packed high, Packed low, int shift) {
    return hn::ShiftLeftSame(high, 32 - shift) | hn::ShiftRightSame(low, shift);
  }
  template <class Bits, int Count, class Read>
  static ZEROWORD_INLINE Bits lanes_below(Read read, Packed bound) {
    const hn::RebindToSigned<Halves> tag;
    const auto below = [&](int i) { return hn::BitCast(tag, read(i)) < hn::BitCast(tag, bound); };
    Bits bits = 0;
#if HWY_TARGET == HWY_AVX2
    // Highway cannot pack masks. Four at once leave the scalar units a quarter of the work.
    ZEROWORD_UNROLL
    for (int i = 0; i < Count; i += 4) {
      const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(below(i).raw, below(i + 1).raw),
                                               _mm256_packs_epi32(below(i + 2).raw, below(i + 3).raw));
      const __m256i in_order = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
      bits |= Bits{static_cast<std::uint32_t>(_mm256_movemask_epi8(in_order))} << 8 * i;
    }
#else
    ZEROWORD_UNROLL
    for (int i = 0; i < Count; ++i) bits |= Bits{bits_of(tag, below(i))} << i * kInterleaved * kWidth;
#endif
    return bits;
  }
};

}  // namespace zeroword::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
