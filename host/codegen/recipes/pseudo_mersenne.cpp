#include "host/codegen/recipes/pseudo_mersenne.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/codegen/recipes/lanes.hpp"

namespace zeroword::codegen {
namespace {

// sum += number·factor. Where the factor's limbs are all 0 or 1, the number's carries stay where they are.
void add_constant_multiple(Steps& steps, const Layout& layout, Wide& sum, Wide number,
                           const Integer& factor) {
  const Integer largest = number.max() * factor, max = sum.max() + largest;
  const std::vector<std::uint64_t> limbs = factor.limbs(layout.radix());
  if (!steps.delays_carries() && factor > 1 && largest > 0 && largest.bits() <= layout.radix()) {
    const Limb product = steps.multiply_low(steps.low_limb(number), steps.constant_limb(limbs[0]));
    return steps.add(sum, steps.from_limbs({&product, 1}, largest));
  }
  if (std::ranges::max(limbs) > 1) steps.normalise(number);
  if (number.size() == 1 && limbs.size() > 1) {
    steps.add_row(sum, steps.low_limb(number), steps.constant(factor));
  } else {
    for (int i = 0; i < std::ssize(limbs); ++i) {
      if (limbs[i] == 1) steps.add(sum, number, i);
      if (limbs[i] > 1) steps.add_row(sum, steps.constant_limb(limbs[i]), number, i);
    }
  }
  steps.limit(sum, max);
}

// One fold at bit n. The columns that hold under a quarter of 2^n together keep their carries, which then
// move once, with those of the fold.
Wide fold_at_top_bit(Steps& steps, const Layout& layout, const Wide& number) {
  const Stage stage = steps.stage("fold at bit", layout.p().bits());
  const int n = layout.p().bits();
  int count = n / layout.radix();
  if (!steps.delays_carries()) count = 0;
  while (steps.split_columns(number, count).first.max().bits() > n - 2) --count;
  auto [sum, upper] = steps.split_columns(number, count);
  auto [low, high] = steps.split_bits(std::move(upper), n - count * layout.radix());
  steps.add(sum, low, count);
  add_constant_multiple(steps, layout, sum, std::move(high), layout.c());
  return sum;
}

std::optional<std::string> needs_plain_form(const Layout& layout) {
  if (!is_pseudo_mersenne(layout.p())) return std::string(kNotPseudoMersenne);
  if (layout.is_plain()) return std::nullopt;
  return "it needs elements in plain form, and cannot join algorithms for Montgomery's";
}

std::optional<std::string> needs_plain_halves(const Layout& layout) {
  if (layout.size() == 1) return fmt::format("p has one limb in radix 2^{}", layout.radix());
  return needs_plain_form(layout);
}

std::optional<std::string> needs_plain_columns(const Layout& layout) {
  if (layout.radix() == 64) return "carries cannot be delayed in radix 2^64";
  return needs_plain_halves(layout);
}

std::optional<std::string> needs_plain_complex(const Layout& layout) {
  if (layout.nonresidue() != -1) return "it needs i^2 = -1, and so p = 3 modulo 4";
  return needs_plain_columns(layout);
}

Wide karatsuba_without_carries(Steps& steps, const Layout& layout, Terms terms) {
  Wide sum;
  for (const Term& term : terms) steps.add(sum, multiply_delayed(steps, layout, term));
  return sum;
}

}  // namespace

void fold_limbs(Steps& steps, const Layout& layout, Wide& sum, Wide high) {
  const Stage stage = steps.stage("fold of the high limbs");
  add_constant_multiple(steps, layout, sum, std::move(high), power_of_two(layout.width()) % layout.p());
}

// Whole limbs go first, since they need no shift. A fold at bit n leaves less than 5/4·2^n + c·number/2^n,
// and c is at most 2^n/8, so the second loop ends.
Wide fold_below_2p(Steps& steps, const Layout& layout, Wide number) {
  for (Integer previous = number.max();;) {
    auto [low, high] = steps.split_columns(number, layout.size());
    if (high.max() >= previous || (high.size() <= 1 && layout.size() > 1)) break;
    previous = high.max();
    if (previous.bits() < layout.radix() / 2) break;
    fold_limbs(steps, layout, low, std::move(high));
    number = std::move(low);
  }
  while (number.max() >= layout.p() * 2) number = fold_at_top_bit(steps, layout, number);
  return number;
}

// In plain form to_element() folds, so a recipe is no more than its way to multiply.
void add_pseudo_mersenne_recipes(RecipeTable& table) {
  const auto plain = [](const char* name, const Misfit& misfit) {
    return Recipe{.name = name, .misfit = within_unrolled_size(misfit), .form = Form::kPlain};
  };
  const Recipe schoolbook = plain("pseudo-mersenne", needs_plain_form),
               karatsuba = plain("pseudo-mersenne-karatsuba", needs_plain_halves);
  add_reduction(table, {.name = schoolbook.name, .misfit = needs_plain_form, .form = Form::kPlain},
                left_unreduced);
  add_separate_products(table, schoolbook, multiply_by_rows, left_unreduced);
  add_separate_products(table, karatsuba, multiply_karatsuba_rows, left_unreduced);
  add_products(table, plain("strips-pseudo-mersenne", needs_plain_columns), fold_in_strips);
  add_products(table, plain("delayed-pseudo-mersenne-karatsuba", needs_plain_columns),
               karatsuba_without_carries);
  add_lazy_product(table, schoolbook, multiply_by_rows, left_unreduced);
  add_lazy_product(table, karatsuba, multiply_karatsuba_rows, left_unreduced);
  table["fp2-mul"].emplace_back(plain("delayed-pseudo-mersenne", needs_plain_complex)).build =
      [](Steps& steps, const Layout& layout, Operands in) {
        return fp2_mul_delayed(steps, layout, in, false);
      };
}

}  // namespace zeroword::codegen
