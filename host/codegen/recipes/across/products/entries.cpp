// The field operations that multiply, each with both reductions.
#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "host/codegen/machines/across.hpp"
#include "host/codegen/recipes/across/products/products.hpp"

namespace zeroword::codegen::across::products {
namespace {

// In radix 2^56 a lane holds 256 halves of products, and a column of `sop` has six for each limb.
constexpr int kMostProductBits = 2048;
constexpr int kWidestProductRadix = 56;

// The numbers to reduce, one for each output.
using Unreduced = std::vector<Columns> (*)(const ColumnArithmetic&);

// The same residue in multipliable columns, no more of them than an element has, and below R.
Columns as_factor(const ColumnArithmetic& arithmetic, const Columns& a) {
  return a.max.bits() > arithmetic.layout().r_bits() ? arithmetic.element(a) : arithmetic.multipliable(a);
}

Columns by_nonresidue(const ColumnArithmetic& arithmetic, const Columns& a) {
  const int n = arithmetic.layout().nonresidue();
  const Columns multiple = product(arithmetic, a, arithmetic.constant(std::abs(n)));
  return as_factor(arithmetic,
                   n > 0 ? multiple : arithmetic.subtract_modulo(arithmetic.constant(0), multiple));
}

std::vector<Columns> before_reduce(const ColumnArithmetic& arithmetic) { return {arithmetic.input(1)}; }

std::vector<Columns> before_mul(const ColumnArithmetic& arithmetic) {
  return {product(arithmetic, arithmetic.input(1), arithmetic.input(2))};
}

std::vector<Columns> before_sqr(const ColumnArithmetic& arithmetic) {
  return {square(arithmetic, arithmetic.input(1))};
}

std::vector<Columns> before_sop(const ColumnArithmetic& arithmetic) {
  return {sum_of_products(arithmetic, std::array{Factors{arithmetic.input(1, 0), arithmetic.input(2, 0)},
                                                 Factors{arithmetic.input(1, 1), arithmetic.input(2, 1)}})};
}

// Where i² = −1, Karatsuba's three products are subtracted column by column.
std::vector<Columns> before_fp2_mul(const ColumnArithmetic& arithmetic) {
  const Columns a0 = arithmetic.input(1, 0), a1 = arithmetic.input(1, 1);
  const Columns b0 = arithmetic.input(2, 0), b1 = arithmetic.input(2, 1);
  if (arithmetic.layout().nonresidue() != -1) {
    return {
        sum_of_products(arithmetic, std::array{Factors{a0, b0}, Factors{by_nonresidue(arithmetic, a1), b1}}),
        sum_of_products(arithmetic, std::array{Factors{a0, b1}, Factors{a1, b0}})};
  }
  const Columns a = as_factor(arithmetic, arithmetic.add(a0, a1));
  const Columns b = as_factor(arithmetic, arithmetic.add(b0, b1));
  const Columns t0 = product(arithmetic, a0, b0), t1 = product(arithmetic, a1, b1);
  return {arithmetic.subtract_modulo(t0, t1),
          arithmetic.subtract_modulo(product(arithmetic, a, b), arithmetic.add(t0, t1))};
}

std::vector<Columns> before_fp2_sqr(const ColumnArithmetic& arithmetic) {
  const Columns a0 = arithmetic.input(1, 0), a1 = arithmetic.input(1, 1);
  Columns real;
  if (arithmetic.layout().nonresidue() == -1) {
    const Columns sum = as_factor(arithmetic, arithmetic.add(a0, a1));
    real = product(arithmetic, sum, as_factor(arithmetic, arithmetic.subtract_modulo(a0, a1)));
  } else {
    const Columns second = product(arithmetic, by_nonresidue(arithmetic, a1), a1);
    real = arithmetic.add(square(arithmetic, a0), second);
  }
  const Columns half = product(arithmetic, a0, a1);
  return {real, arithmetic.add(half, half)};
}

std::optional<std::string> misfit_of_product(const Layout& layout) {
  if (layout.radix() > kWidestProductRadix)
    return fmt::format("it needs limbs of at most {} bits", kWidestProductRadix);
  if (layout.p().bits() <= kMostProductBits) return std::nullopt;
  return fmt::format("products across lanes take a prime of at most {} bits, and this one has {}",
                     kMostProductBits, layout.p().bits());
}

Recipe product_recipe(const char* name, Unreduced unreduced, Reduction reduce) {
  const auto build = [unreduced, reduce](Builder& builder, const Layout& layout) {
    // On SVE the copies that a new order needs cost more than it saves.
    if (builder.unit() == Unit::kAvx512) builder.reorder_with(scheduled);
    const ColumnArithmetic arithmetic(builder, layout);
    int number = 0;
    for (const Columns& t : unreduced(arithmetic))
      arithmetic.output(arithmetic.element(reduce(arithmetic, t)), number++);
  };
  return {.name = name, .misfit = misfit_of_product, .build_across = build};
}

void add_recipes_to(RecipeTable& table) {
  const auto add = [&](std::string_view operation, Unreduced unreduced) {
    table[operation].push_back(product_recipe("residues", unreduced, reduce_with_residues));
    table[operation].push_back(product_recipe("limb-by-limb", unreduced, reduce_limb_by_limb));
  };
  add("reduce", before_reduce);
  add("mul", before_mul);
  add("sqr", before_sqr);
  add("sop", before_sop);
  add("fp2-mul", before_fp2_mul);
  add("fp2-sqr", before_fp2_sqr);
}

}  // namespace
}  // namespace zeroword::codegen::across::products

namespace zeroword::codegen::across {

void add_product_recipes(RecipeTable& table) { products::add_recipes_to(table); }

}  // namespace zeroword::codegen::across
