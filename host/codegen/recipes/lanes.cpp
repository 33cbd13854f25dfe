#include "host/codegen/recipes/lanes.hpp"

#include <fmt/core.h>

namespace zeroword::codegen {
namespace {

using Objection = std::optional<std::string>;

Objection needs_delayed_carries(const Layout& layout) {
  if (layout.radix() == 64) return "carries cannot be delayed in radix 2^64";
  if (layout.size() == 1) return fmt::format("p has one limb in radix 2^{}", layout.radix());
  return std::nullopt;
}

Objection needs_delayed_complex(const Layout& layout) {
  if (layout.nonresidue() != -1) return "it needs i^2 = -1, and so p = 3 modulo 4";
  return needs_delayed_carries(layout);
}

void add_delayed_karatsuba(RecipeTable& table) {
  for (const bool is_square : {false, true}) {
    table[is_square ? "sqr" : "mul"].push_back(
        {"delayed-karatsuba", needs_delayed_carries,
         [=](Steps& steps, const Layout& layout, Operands in) -> Results {
           const Wide product = multiply_delayed(steps, layout, {in.front(), in.back(), is_square});
           return {to_element(steps, layout, sum_in_strips(steps, layout, product, {}))};
         }});
  }
  for (const bool uses_karatsuba : {false, true}) {
    table["fp2-mul"].push_back({uses_karatsuba ? "delayed-karatsuba" : "delayed-schoolbook",
                                needs_delayed_complex, [=](Steps& steps, const Layout& layout, Operands in) {
                                  return fp2_mul_delayed(steps, layout, in, uses_karatsuba);
                                }});
  }
}

// A column of two products leaves an eighth of its word to the reduction, and a limb leaves the multiplier a
// bit for each level and one for a sum in Fp2.
Objection needs_exact_columns(const Layout& layout, int levels) {
  const int most_bits = 31 - levels;
  if (layout.radix() > most_bits) return fmt::format("its limbs have at most {} bits", most_bits);
  if (layout.size() < 2 << levels)
    return fmt::format("p has fewer than {} limbs in radix 2^{}", 2 << levels, layout.radix());
  if (layout.size() > std::int64_t{7} << (60 - 2 * layout.radix()))
    return fmt::format("a column would overflow in radix 2^{}", layout.radix());
  return std::nullopt;
}

void add_column_karatsuba(RecipeTable& table, const char* name, int levels) {
  for (const auto& [operation, build] :
       {std::pair("mul", &mul_by_columns), std::pair("fp2-mul", &fp2_mul_by_columns),
        std::pair("fp2-sqr", &fp2_sqr_by_columns)}) {
    const bool is_complex = build != &mul_by_columns;
    table[operation].push_back(
        {.name = name,
         .misfit = [=](const Layout& layout) -> Objection {
           if (is_complex && layout.nonresidue() != -1) return "it needs i^2 = -1, and so p = 3 modulo 4";
           return needs_exact_columns(layout, levels);
         },
         .build = [levels, recipe = build](Steps& steps, const Layout& layout,
                                           Operands in) { return recipe(steps, layout, in, levels); },
         .targets = {"avx2", "avx512"}});
  }
}

}  // namespace

// Only C has the radices between 2^52 and 2^64, and a compiler is far slower than an assembler.
Misfit within_unrolled_size(const Misfit& misfit) {
  return [=](const Layout& layout) -> Objection {
    const int most = layout.radix() > 52 && layout.radix() < 64 ? 40 : 80;
    if (layout.size() <= most) return misfit(layout);
    return fmt::format("p has {} limbs in radix 2^{}, and unrolling more than {} takes minutes: use looped",
                       layout.size(), layout.radix(), most);
  };
}

void add_lane_recipes(RecipeTable& table) {
  add_delayed_karatsuba(table);
  add_column_karatsuba(table, "column-karatsuba", 1);
  add_column_karatsuba(table, "column-karatsuba-2", 2);
  add_products(table, {"strips", needs_delayed_carries}, [](Steps& steps, const Layout& layout, Terms terms) {
    return sum_in_strips(steps, layout, {}, terms);
  });
  for (const char* operation : {"mul", "sqr", "sop", "fp2-mul", "fp2-sqr"}) {
    for (Recipe& recipe : table[operation]) recipe.misfit = within_unrolled_size(recipe.misfit);
  }
  for (const auto& [name, size] : {std::pair("looped", 1), std::pair("looped-4", 4)}) {
    const int block = size;
    const Misfit needs_rounds = [=](const Layout& layout) -> Objection {
      if (layout.size() >= 2 * block) return std::nullopt;
      return fmt::format("p has fewer than {} limbs in radix 2^{}", 2 * block, layout.radix());
    };
    add_products(table, {name, needs_rounds}, [=](Steps& steps, const Layout& layout, Terms terms) {
      return sum_in_loop(steps, layout, terms, block);
    });
    add_reduction(table, {name, needs_rounds}, [=](Steps& steps, const Layout& layout, Wide t) {
      return reduce_in_loop(steps, layout, std::move(t), block);
    });
  }
}

}  // namespace zeroword::codegen
