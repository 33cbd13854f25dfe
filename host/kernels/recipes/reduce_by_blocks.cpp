// Reductions for p = 2^x·m − 1 that take a block of quotient limbs at once (Bos and Friedberger, "Faster
// modular arithmetic for isogeny-based crypto on embedded devices"). The limbs of t below 2^x are quotient
// limbs as they stand, so their product with m is formed apart, and added to t once.
#include <algorithm>

#include "host/kernels/recipes/reductions.hpp"

namespace zeroword::kernels {
namespace {

// p + 1 = multiplier·2^shift, and the shift is at least a limb.
Wide reduce_in_blocks(Steps& steps, const Layout& layout, Wide t, int shift) {
  const Integer max = (t.max() + (power_of_two(layout.r_bits()) - 1) * layout.p()) >> layout.r_bits();
  const Wide multiplier = steps.constant((layout.p() + 1) >> shift);
  for (int left = layout.size(); left > 0;) {
    const int block = std::min(left, shift / layout.radix());
    auto [quotient, rest] = steps.split(std::move(t), block);
    Wide product;
    steps.add_block(product, std::move(quotient), multiplier);
    steps.add(rest, steps.shift_left(std::move(product), shift - block * layout.radix()));
    t = std::move(rest);
    left -= block;
  }
  // The blocks together are one quotient below R.
  steps.limit(t, max);
  return t;
}

}  // namespace

Wide reduce_large_radix(Steps& steps, const Layout& layout, Wide t) {
  return reduce_in_blocks(steps, layout, std::move(t), layout.friendly_limbs() * layout.radix());
}

Wide reduce_shifted(Steps& steps, const Layout& layout, Wide t) {
  const Integer successor = layout.p() + 1;
  const auto limbs_above = [&](int bits) { return (successor >> bits).limbs(layout.radix()).size(); };
  const int x = successor.trailing_zeros(), aligned = layout.friendly_limbs() * layout.radix();
  return reduce_in_blocks(steps, layout, std::move(t), limbs_above(x) < limbs_above(aligned) ? x : aligned);
}

}  // namespace zeroword::kernels
