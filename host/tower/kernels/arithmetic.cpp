#include "host/tower/kernels/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "host/kernels/recipes/merged.hpp"
#include "host/kernels/recipes/reductions.hpp"

namespace zeroword::tower {
namespace {

using kernels::Layout;
using kernels::Steps;
using kernels::Wide;

Wide wrapped_to(Steps& steps, const Layout& layout, Wide number, int size) {
  kernels::Limbs limbs = steps.normalise(number);
  limbs.resize(size);
  return steps.from_limbs(limbs, power_of_two(size * layout.radix()) - 1);
}

void add_small_multiple(Steps& steps, Wide& sum, int factor, const Wide& number) {
  if (factor > 2) return steps.add_row(sum, steps.constant_limb(factor), number);
  for (int i = 0; i < factor; ++i) steps.add(sum, number);
}

// The quotient by p is taken as (number >> cut)·reciprocal >> scale, a product of two limbs.
struct QuotientEstimate {
  int cut = 0;
  int scale = 0;
  Integer reciprocal;
  Integer rest_max;
};

std::optional<QuotientEstimate> estimate_quotient(const Layout& layout, const Integer& max) {
  constexpr int kFewestBits = 6;  // of p above the cut
  const Integer& p = layout.p();
  const int radix = layout.radix();
  // A cut between two limbs takes no shift.
  int cut = (max.bits() - 1) / radix * radix;
  if (p.bits() - cut < kFewestBits) cut = std::max(0, max.bits() - radix);
  if (p.bits() - cut < kFewestBits || p.bits() - cut > radix) return std::nullopt;
  const int scale = radix + p.bits() - cut - 1;
  // Rounding the quotient leaves less than p, the cut less than 2^cut, and rounding the reciprocal at most
  // p·(number >> cut)/2^scale.
  return QuotientEstimate{cut, scale, power_of_two(cut + scale) / p,
                          p + power_of_two(cut) + (p * (max >> cut) >> scale)};
}

}  // namespace

Wide wrapped_sum(Steps& steps, const Layout& layout, const Multiples& terms, int size) {
  Wide sum, negative;
  for (const auto& [factor, number] : terms) {
    if (factor <= 0) continue;
    add_small_multiple(steps, sum, factor, number);
    if (!steps.delays_carries()) sum = wrapped_to(steps, layout, sum, size);
  }
  const auto take_away = [&](const Wide& number) {
    const Wide minuend = wrapped_to(steps, layout, sum, size);
    sum = steps.subtract(minuend, wrapped_to(steps, layout, number, size)).value;
  };
  // With carry flags one sum stays in registers; without them, one subtraction moves the carries least often.
  for (const auto& [factor, number] : terms) {
    if (steps.delays_carries() || factor < -2) {
      add_small_multiple(steps, negative, -factor, number);
    } else {
      for (int i = factor; i < 0; ++i) take_away(number);
    }
  }
  if (negative.size() > 0) take_away(negative);
  return wrapped_to(steps, layout, sum, size);
}

Wide whole_product(Steps& steps, const Wide& a, const Wide& b) {
  if (steps.delays_carries()) return multiply_by_scanning(steps, std::array{kernels::Term{a, b}});
  Wide product;
  steps.add_block(product, a, b);
  return product;
}

Wide divided_by_r(Steps& steps, const Layout& layout, Wide t) {
  if (layout.is_plain()) return t;
  const Integer max = (t.max() + (power_of_two(layout.r_bits()) - 1) * layout.p()) >> layout.r_bits();
  const auto skip = kernels::ZeroWords::kSkip;
  if (steps.delays_carries()) {
    t = layout.is_friendly() ? reduce_friendly_by_scanning(steps, layout, t, skip)
                             : reduce_by_scanning(steps, layout, t);
  } else {
    t = layout.is_friendly() ? reduce_friendly_by_rows(steps, layout, t, skip)
                             : reduce_by_rows(steps, layout, t);
  }
  // It is (t + q·p)/R for a q below R.
  steps.limit(t, max);
  return t;
}

Wide merged_sum(Steps& steps, const Layout& layout, kernels::Terms terms) {
  if (layout.is_plain())
    return steps.delays_carries() ? multiply_by_scanning(steps, terms) : multiply_by_rows(steps, terms);
  Wide sum = steps.delays_carries() ? merge_by_scanning(steps, layout, terms)
             : layout.is_friendly() ? merge_friendly(steps, layout, terms, 1)
                                    : merge_coarsely(steps, layout, terms, 1);
  // As in divided_by_r().
  steps.limit(sum,
              (largest_sum(terms) + (power_of_two(layout.r_bits()) - 1) * layout.p()) >> layout.r_bits());
  return sum;
}

Integer shrunk_bound(const Layout& layout, const Integer& max) {
  const std::optional<QuotientEstimate> estimate = estimate_quotient(layout, max);
  return estimate && layout.is_lazy() ? estimate->rest_max : layout.element_limit() - 1;
}

Wide shrink(Steps& steps, const Layout& layout, Wide number) {
  if (const std::optional<QuotientEstimate> estimate = estimate_quotient(layout, number.max())) {
    steps.normalise(number);
    const int radix = layout.radix(), size = (estimate->rest_max.bits() + radix - 1) / radix;
    Wide top = steps.split_bits(number, estimate->cut).second, scaled;
    steps.add_row(scaled, steps.low_limb(top), steps.constant(estimate->reciprocal));
    Wide quotient = steps.split_bits(scaled, estimate->scale).second;
    // Adding a multiple of the complement of p takes one pass, where a subtraction would take two.
    number = wrapped_to(steps, layout, number, size);
    steps.add_row(number, steps.low_limb(quotient), steps.constant(power_of_two(size * radix) - layout.p()));
    number = wrapped_to(steps, layout, number, size);
    steps.limit(number, estimate->rest_max);
  }
  return to_element(steps, layout, std::move(number));
}

Wide shrink_to_element(Steps& steps, const Layout& layout, Wide number) {
  if (number.max() < layout.element_limit() * 2) return to_element(steps, layout, std::move(number));
  return shrink(steps, layout, std::move(number));
}

}  // namespace zeroword::tower
