// The low limbs of one number in each lane.
#pragma once

#include "host/search/exhaustive/core/product.hpp"

namespace zeroword {

template <class Lanes, int Limbs>
struct LaneNumber {
  using Limb = typename Lanes::Limb;

  Limb limbs[Limbs];
  typename Lanes::Sizes size;

  // Takes the products first, first + spacing, …. Lanes past the last get a size that no window holds.
  ZEROWORD_INLINE void load(const Product* products, int count, int first = 0, int spacing = 1) {
    const auto at = [&](int lane) { return first + lane * spacing; };
    size = Lanes::gather_sizes(
        [&](int lane) { return at(lane) < count ? products[at(lane)].size : kBeyondEveryWindow; });
    ZEROWORD_UNROLL_ON_DEVICE
    for (int i = 0; i < Limbs; ++i) {
      limbs[i] =
          Lanes::gather_limbs([&](int lane) { return at(lane) < count ? products[at(lane)].limbs[i] : 0; });
    }
  }

  ZEROWORD_INLINE void set_product(const LaneNumber& a, const Product& b) {
    size = a.size + Lanes::sizes(b.size);
    set_limbs<Limbs>(a, b.limbs);
  }

  // To those of a times a number of so many limbs.
  template <int Rows>
  ZEROWORD_INLINE void set_limbs(const LaneNumber& a, const std::uint32_t* factors) {
    ZEROWORD_UNROLL
    for (int i = 0; i < Limbs; ++i) limbs[i] = Lanes::limb(0);
    ZEROWORD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      if (row > 0 && factors[row] == 0) continue;  // most products are far shorter than m
      const Limb factor = Lanes::limb(factors[row]);
      Limb carry = Lanes::limb(0);
      ZEROWORD_UNROLL
      for (int i = row; i < Limbs; ++i)
        limbs[i] = Lanes::multiply_add(a.limbs[i - row], factor, limbs[i], carry);
    }
  }

  ZEROWORD_INLINE void scale(const Factor& factor) {
    size = size + Lanes::sizes(factor.size);
    const Limb value = Lanes::limb(factor.value);
    Limb carry = Lanes::limb(0);
    ZEROWORD_UNROLL
    for (int i = 0; i < Limbs; ++i) limbs[i] = Lanes::multiply_add(limbs[i], value, Lanes::limb(0), carry);
  }

  // The 32 bits from this position up, reading zeros below bit 0 and above the last limb.
  ZEROWORD_INLINE Limb bits_from(int position) const {
    const int index = position >> 5, shift = position & 31;
    return shift == 0 ? limb_at(index) : Lanes::window(limb_at(index + 1), limb_at(index), shift);
  }

  ZEROWORD_INLINE Limb limb_at(int index) const {
    return index >= 0 && index < Limbs ? limbs[index] : Lanes::limb(0);
  }
};

// Calls report(lane) for each lane of the mask.
template <class Lanes, class Report>
ZEROWORD_INLINE void for_each_lane(typename Lanes::Mask mask, Report report) {
  if (!Lanes::any(mask)) return;
  const unsigned lanes = Lanes::lanes_of(mask);
  ZEROWORD_UNROLL_ON_DEVICE
  for (int lane = 0; lane < Lanes::kWidth; ++lane) {
    if ((lanes >> lane & 1) != 0) report(lane);
  }
}

}  // namespace zeroword
