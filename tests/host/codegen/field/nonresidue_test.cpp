// Kernels of Fp2 where i² is chosen. Whole libraries and formulas take turns with some_nonresidue().
#include <fmt/core.h>

#include "host/codegen/library/plan.hpp"
#include "host/codegen/recipes/forms.hpp"
#include "tests/host/codegen/kernels/support.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/selection.hpp"

namespace zeroword::field {
namespace {

void check_quadratic_recipes(const codegen::Layout& layout, const codegen::Target& target) {
  for (const char* name : {"fp2-mul", "fp2-sqr"}) {
    const codegen::Operation& operation = codegen::find_operation(name);
    for (const codegen::Recipe* recipe : codegen::fitting_recipes(layout, operation, target)) {
      EXPECT_NO_THROW(
          codegen::check_interpreted(layout, operation, generate(layout, operation, *recipe, target), 4))
          << fmt::format("{}={} on {} in radix {}, with i^2 = {} modulo {}", name, recipe->name, target.name,
                         layout.radix(), layout.nonresidue(), layout.p().hex());
    }
  }
}

TEST(Nonresidue, EveryRecipeAgreesWithFlint) {
  std::vector<Integer> primes = codegen::hard_primes();
  std::erase_if(primes, [](const Integer& p) { return p.bits() > 260; });
  for (const std::string& target : test::some_of("non-residue's targets", codegen::target_names(), 4)) {
    std::mt19937_64 random = test::chance_of("non-residue on " + target);
    for (const Integer& p : test::some_of("non-residue's primes on " + target, primes)) {
      const Plan plan =
          likeliest_plan({.p = p, .target = target, .nonresidue = codegen::random_nonresidue(random, p)});
      check_quadratic_recipes(plan.layout, *plan.target);
    }
  }
}

TEST(Nonresidue, OutlastsAChangeOfForm) {
  const Plan plan = likeliest_plan({.p = parse_number("2^255-19"), .target = "x64", .nonresidue = -2});
  ASSERT_TRUE(plan.layout.is_plain());
  const codegen::Layout other = codegen::in_form_of(codegen::find_recipe("mul", "coarse"), plan.layout);
  EXPECT_FALSE(other.is_plain());
  EXPECT_EQ(other.nonresidue(), -2);
}

TEST(Nonresidue, IsRefusedWhereItIsASquareOrTooLarge) {
  const auto plan_with = [](int p, int nonresidue) {
    return [=] { likeliest_plan({.p = p, .nonresidue = nonresidue}); };
  };
  EXPECT_TRUE(test::is_refused(plan_with(13, -1), "-1 is a square"));
  EXPECT_TRUE(test::is_refused(plan_with(7, 2), "-1 is a non-residue"));
  for (const int nonresidue : {7, -7, 10, std::numeric_limits<int>::min()})
    EXPECT_TRUE(test::is_refused(plan_with(7, nonresidue), "too large"));
  EXPECT_TRUE(test::is_refused(plan_with(1000003, 65536), "too large"));
}

}  // namespace
}  // namespace zeroword::field
