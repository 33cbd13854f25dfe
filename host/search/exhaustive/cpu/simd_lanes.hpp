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
  using Reals = hn::Rebind<double, Words>;

  static constexpr int kWidth = hn::MaxLanes(Words());
  static constexpr int kChains = HWY_TARGET == HWY_AVX2 ? 8 : 4;

  using Limb = hn::Vec<Words>;
  using Sizes = hn::Vec<Signed>;
  using Real = hn::Vec<Reals>;
  using Mask = hn::Mask<Reals>;

  static ZEROWORD_INLINE Limb limb(std::uint32_t value) { return hn::Set(Words(), value); }
  static ZEROWORD_INLINE Sizes sizes(Size value) { return hn::Set(Signed(), value); }
  static ZEROWORD_INLINE Real real(double value) { return hn::Set(Reals(), value); }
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
  static ZEROWORD_INLINE Limb count_if(Limb count, Mask mask) {
    return count - hn::VecFromMask(Words(), hn::RebindMask(Words(), mask));
  }
  static ZEROWORD_INLINE std::uint64_t sum(Limb counts) {
    return hn::GetLane(hn::SumOfLanes(Words(), counts));
  }

  static ZEROWORD_INLINE Mask is_zero(Limb value) { return hn::RebindMask(Reals(), value == limb(0)); }
  static ZEROWORD_INLINE Mask exceeds(Limb value, int bound) {
    return hn::RebindMask(Reals(), hn::BitCast(Signed(), value) > sizes(bound));
  }
  static ZEROWORD_INLINE Mask below(Sizes size, Size bound) {
    return hn::RebindMask(Reals(), size < sizes(bound));
  }
  static ZEROWORD_INLINE Mask reaches(Sizes size, Size bound) {
    return hn::RebindMask(Reals(), size > sizes(bound - 1));
  }
  static ZEROWORD_INLINE Mask none() { return hn::FirstN(Reals(), 0); }
  static ZEROWORD_INLINE Mask both(Mask a, Mask b) { return hn::And(a, b); }
  static ZEROWORD_INLINE Mask either(Mask a, Mask b) { return hn::Or(a, b); }
  static ZEROWORD_INLINE bool any(Mask mask) { return !hn::AllFalse(Reals(), mask); }
  static ZEROWORD_INLINE unsigned lanes_of(Mask mask) {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(Reals(), mask, bits);
    return bits[0];
  }

  static ZEROWORD_INLINE Real one_point(Limb high, Limb low) {
    const Limb fraction = hn::ShiftLeft<20>(high) | hn::ShiftRight<12>(low);
    return hn::BitCast(Reals(), fraction | hn::Set(Words(), 0x3ff0000000000000));
  }
  static ZEROWORD_INLINE Real plus_product(Real base, Real a, Real b) { return hn::MulAdd(a, b, base); }
  static ZEROWORD_INLINE Real minus_product(Real base, Real a, Real b) { return hn::NegMulAdd(a, b, base); }
  static ZEROWORD_INLINE Real select(Mask mask, Real yes, Real no) { return hn::IfThenElse(mask, yes, no); }

#if HWY_TARGET == HWY_AVX3
  // Highway has neither masked operations nor a reciprocal of doubles, and a 512-bit division is slow.
  static ZEROWORD_INLINE Mask still_at_least(Mask among, Real value, Real bound) {
    return Mask{_mm512_mask_cmp_pd_mask(among.raw, hn::Abs(value).raw, bound.raw, _CMP_GE_OQ)};
  }
  static ZEROWORD_INLINE Real quotient(Mask among, Real a, Real b) {
    const Real shift = real(0x1.8p52);
    const Real shifted = hn::MulAdd(a, Real{_mm512_rcp14_pd(b.raw)}, shift);
    return Real{_mm512_maskz_sub_pd(among.raw, shifted.raw, shift.raw)};
  }
#else
  static ZEROWORD_INLINE Mask still_at_least(Mask among, Real value, Real bound) {
    return hn::And(among, hn::Abs(value) >= bound);
  }
  static ZEROWORD_INLINE Real quotient(Mask among, Real a, Real b) {
    return hn::IfThenElseZero(among, hn::Round(a / b));
  }
#endif

  static ZEROWORD_INLINE Real fine_reciprocal(Real value) { return real(1) / value; }
  static ZEROWORD_INLINE Real nearest(Real a, Real b) { return hn::Round(a * b); }
  static ZEROWORD_INLINE Mask is_zero_real(Real value) { return value == real(0); }
};

}  // namespace zeroword::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
