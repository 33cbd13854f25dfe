// Seeded random formulas through every back end, against FLINT. tests/end_to_end/test_formulas.py compares
// the whole way from a file with Python's integers.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "host/base/errors.hpp"
#include "host/codegen/formula/loaded.hpp"
#include "host/codegen/formula/parser.hpp"
#include "host/codegen/formulas/files.hpp"
#include "host/codegen/run/guest/execution.hpp"
#include "host/number/flint.hpp"
#include "host/number/notation.hpp"
#include "tests/host/codegen/kernels/support.hpp"
#include "tests/support/selection.hpp"

namespace zeroword::formula {
namespace {

// Operands are mostly recent, so that sums grow long and products meet in them.
Formula random_formula(std::mt19937_64& random, int operations) {
  Builder builder("random");
  std::vector<Term> terms;
  const std::uint64_t style = random() % 3, products = 2 + random() % 6;
  terms.reserve(6);
  for (int k = 0; k < 6; ++k)
    terms.push_back(builder.argument(fmt::format("a{}", k), 1 + (style == 2 ? k % 2 : style)));
  const auto operand = [&] {
    return terms[terms.size() - 1 -
                 random() % (random() % 4 == 0 ? terms.size() : std::min<std::size_t>(5, terms.size()))];
  };
  const auto rare = [&](Term a, Term b) {
    const int small = static_cast<int>(random() % 19) - 9;
    switch (random() % 12) {
      case 0:
        return a * builder.constant(Integer(random()) << random() % 300);
      case 1:
        return a + builder.constant(small);
      case 2:
        return static_cast<std::int32_t>(random()) * a;
      case 3:
        return (1 << 20) * a;
      case 4:
        return style == 0 ? -a : scaled(a, small, static_cast<int>(random() % 5) - 2);
      case 5:
        return conjugate(a);
      case 6:
        return half(a);
      case 7:
        return select(a, b, static_cast<int>(random() % 2));
      case 8:
        return random() % 4 == 0 ? inverse(a) : -a;
      default:
        return small * a;
    }
  };
  for (int i = 0; i < operations; ++i) {
    const Term a = operand(), b = operand();
    const std::uint64_t kind = random() % 16;
    if (kind == 0) {
      const Term c = operand(), d = operand(), first = a * c;
      terms.push_back(first + b * d);
    } else {
      terms.push_back(kind < products ? a * b : kind < 10 ? a + b : kind < 13 ? a - b : rare(a, b));
    }
  }
  for (int k = 0; k < 5; ++k) {
    const Term value = k == 0 ? terms.back() : operand();
    builder.results({fmt::format("r{}", k), k == 4 ? 2 : value.degree}, {&value, 1});
  }
  return std::move(builder).finish();
}

// One of three shapes, with that many spare bits in the radix.
Integer random_prime(std::mt19937_64& random, int radix, int spare_bits) {
  const int bits = radix * static_cast<int>(2 + random() % (256 / radix)) - spare_bits;
  const std::uint64_t shape = random() % 3;
  const int twos = shape == 0 ? bits / 2 : 1;
  std::vector<std::uint64_t> words(bits / 64 + 1);
  std::ranges::generate(words, std::ref(random));
  const Integer below = shape == 1 ? 0 : Integer::from_limbs(words, 64) % power_of_two(bits - 2 - twos);
  Integer p = power_of_two(bits) - (below << twos) - 1;
  while (fmpz_is_probabprime(p.raw()) == 0) p -= power_of_two(twos);
  return p;
}

class RandomFormulas : public testing::TestWithParam<const char*> {};

TEST_P(RandomFormulas, AgreeWithFlintOnEveryBackEnd) {
  const codegen::Target& target = codegen::find_target(GetParam());
  if (const auto reason = codegen::why_not_executable(target)) GTEST_SKIP() << *reason;
  const bool is_quick = target.name == "x64" || test::sweeps_all();
  if (!is_quick && !test::has_turn(testing::UnitTest::GetInstance()->current_test_info()->name(), 2))
    GTEST_SKIP() << "another seed, or ZEROWORD_SWEEP=all, runs it";
  std::mt19937_64 random(test::seed() + target.name.size());
  const std::uint64_t turn = random();
  const std::array spare_bits{0, 1, 2, 5, 20};
  for (std::size_t k = 0; k < (is_quick ? spare_bits.size() : 1); ++k) {
    const int radix = codegen::radices_for(target, power_of_two(127 + random() % 200) - 1).front();
    const Integer p = random_prime(random, radix, spare_bits.at((turn + k) % spare_bits.size()));
    SCOPED_TRACE(fmt::format("{} in radix {}", p.hex(), radix));
    std::vector<Routine> routines;
    for (int i = 0; i < 3; ++i) {
      const Formula formula = random_formula(random, i == 0 ? 6 : 30 * i);
      for (const Method method : {Method::kPlain, Method::kFused, i == 1 ? Method::kMerged : Method::kLazy})
        routines.push_back({formula, method, fmt::format("fp_random_{}", routines.size())});
    }
    const codegen::ScratchDirectory scratch;
    const LoadedFormulas loaded(
        field::likeliest_plan(
            {.p = p, .target = GetParam(), .radix = radix, .nonresidue = codegen::some_nonresidue(p)}),
        routines, scratch.cache(), field::Purpose::kCheck);
    for (const LoadedFormula& function : loaded.all())
      EXPECT_NO_THROW(function.check(24 / target.lanes, random()));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, RandomFormulas,
                         testing::Values("x64", "portable", "avx2", "avx512", "avx512ifma", "aarch64",
                                         "armv7", "armv7-neon", "neon", "sve"));

class RandomPackedFormulas : public testing::TestWithParam<const char*> {};

TEST_P(RandomPackedFormulas, AgreeWithFlint) {
  const codegen::Target& target = codegen::find_target(GetParam());
  if (const auto reason = codegen::why_not_executable(target)) GTEST_SKIP() << *reason;
  if (target.name != "avx2" &&
      !test::has_turn(testing::UnitTest::GetInstance()->current_test_info()->name(), 2))
    GTEST_SKIP() << "another seed, or ZEROWORD_SWEEP=all, runs it";
  std::mt19937_64 random(test::seed() + target.name.size());
  const std::uint64_t turn = random();
  const std::array spare_bits{0, 1, 2, 5, 20};
  for (std::size_t k = 0; k < (test::sweeps_all() ? spare_bits.size() : target.name == "avx2" ? 2 : 1); ++k) {
    const int radix = random() % 4 == 0
                          ? target.radix
                          : codegen::radices_for(target, power_of_two(127 + random() % 200) - 1).front();
    const Integer p = random_prime(random, radix, spare_bits.at((turn + 2 * k) % spare_bits.size()));
    SCOPED_TRACE(fmt::format("{} in radix {}", p.hex(), radix));
    std::vector<Routine> routines{{formulas_of_file("theta.py").front(), Method::kPacked}};
    for (const int operations : {6, 30, 90})
      routines.push_back(
          {random_formula(random, operations), Method::kPacked, fmt::format("fp_random_{}", operations)});
    const codegen::ScratchDirectory scratch;
    const LoadedFormulas loaded(
        field::likeliest_plan(
            {.p = p, .target = GetParam(), .radix = radix, .nonresidue = codegen::some_nonresidue(p)}),
        routines, scratch.cache(), field::Purpose::kCheck);
    for (const LoadedFormula& function : loaded.all()) EXPECT_NO_THROW(function.check(12, random()));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, RandomPackedFormulas,
                         testing::Values("avx2", "avx512", "avx512ifma", "neon", "sve"));

TEST(Packing, FillsTheLanes) {
  const auto products = [](const char* target, const char* file, int degree, const char* name) {
    const std::array routines{
        Routine{find_formula(formulas_of_file(file, degree), name), Method::kPacked, "fp_f"}};
    field::Counts calls;
    compile(field::likeliest_plan({.p = parse_number("17*2^664-1"), .target = target}), "formula", routines)
        .part.counters.at("fp_f")({}, calls);
    std::erase_if(calls,
                  [](const auto& each) { return each.first == "permute" || each.first == "linear-sum"; });
    return calls;
  };
  EXPECT_EQ(products("avx2", "theta.py", 2, "theta_double"), (field::Counts{{"fp2-mul", 2}, {"fp2-sqr", 2}}));
  // Four squares in Fp2 are eight products in Fp.
  EXPECT_EQ(products("avx512", "theta.py", 2, "theta_double"), (field::Counts{{"fp2-mul", 2}, {"mul", 2}}));
  EXPECT_EQ(products("avx2", "montgomery.py", 1, "ladder_step"), (field::Counts{{"mul", 3}}));
}

class ThetaDoubling : public testing::TestWithParam<std::string_view> {};

TEST_P(ThetaDoubling, AgreesWithFlint) {
  if (const auto reason = codegen::why_not_executable(codegen::find_target(GetParam())))
    GTEST_SKIP() << *reason;
  if (!test::has_turn(testing::UnitTest::GetInstance()->current_test_info()->name(), 3))
    GTEST_SKIP() << "another seed, or ZEROWORD_SWEEP=all, runs it";
  const codegen::ScratchDirectory scratch;
  const LoadedFormulas loaded(
      field::likeliest_plan({.p = parse_number("3*2^324-1"), .target = std::string(GetParam())}),
      std::array{Routine{formulas_of_file("theta.py").front()}}, scratch.cache(), field::Purpose::kCheck);
  EXPECT_NO_THROW(loaded["theta_double"].check(12, test::seed()));
  EXPECT_EQ(counts_of(plain_calls(loaded["theta_double"].formula(), -1).calls),
            (field::Counts{{"fp2-mul", 8}, {"fp2-sqr", 8}, {"fp2-add", 8}, {"fp2-sub", 8}}));
}

std::vector<std::string_view> target_names() {
  std::vector<std::string_view> names;
  for (const codegen::Target& target : codegen::targets()) names.push_back(target.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Targets, ThetaDoubling, testing::ValuesIn(target_names()));

TEST(Fusing, ReducesASumOfProductsOnceAndLeavesSumsUnreduced) {
  const field::Plan plan = field::likeliest_plan({.p = parse_number("3*2^324-1"), .target = "x64"});
  const auto counts = [&](const char* text) {
    field::Counts calls;
    compile(plan, "formula", std::array{Routine{parse_formulas(text, "test").front()}})
        .part.counters.at("fp_f")({}, calls);
    return calls;
  };
  EXPECT_EQ(counts("def f(a: Fp, b: Fp, c: Fp): return a*b - b*c + 2*c**2"),
            (field::Counts{{"mul-wide", 2}, {"sqr-wide", 1}, {"linear-sum", 1}, {"reduce", 1}}));
  EXPECT_EQ(counts("def f(a: Fp2, b: Fp2, c: Fp2): return (a + b - 3*c) * a"),
            (field::Counts{{"linear-sum", 1}, {"fp2-mul", 1}}));
}

TEST(FormulaCheck, CatchesAWrongFunction) {
  const field::Plan plan = field::likeliest_plan({.p = parse_number("2^127-1"), .target = "portable"});
  const std::array built{Routine{parse_formulas("def f(a: Fp, b: Fp): return a*b + a", "test").front()}};
  const codegen::ScratchDirectory scratch;
  const std::array other{Routine{parse_formulas("def f(a: Fp, b: Fp): return a*b + b", "test").front()}};
  const auto load_as = [&](std::span<const Routine> routines) {
    const LoadedFormulas loaded(plan, routines, {compile(plan, "formula", built).part}, scratch.cache(),
                                field::Purpose::kCheck);
  };
  EXPECT_NO_THROW(load_as(built));
  EXPECT_THROW(load_as(other), Error);
}

}  // namespace
}  // namespace zeroword::formula
