// Whole libraries, through the loader, against FLINT.
#include "host/codegen/library/field.hpp"

#include <array>

#include "host/codegen/library/check.hpp"
#include "host/codegen/library/reference.hpp"
#include "host/codegen/run/guest/execution.hpp"
#include "tests/host/codegen/kernels/support.hpp"
#include "tests/support/selection.hpp"

namespace zeroword::field {
namespace {

// Results feed later calls as they are, so lazy values meet every function.
void check_long_chain(const Field& field, const Functions& api) {
  constexpr int kValues = 4;
  std::mt19937_64 random(test::seed());
  const Reference flint(field.plan().layout, api.degree);
  std::vector<Element> expected = flint.samples(field.plan().layout, kValues, random);
  const Elements memory = field.elements(2 * kValues);
  const auto place = [&](int index) { return memory[2 * index]; };
  for (int i = 0; i < kValues; ++i) field.broadcast(place(i), expected[i]);
  for (int step = 0; step < (field.is_in_guest() ? 200 : 2000); ++step) {
    const int r = step % kValues, a = static_cast<int>(random() % kValues), b = (a + 1 + step % 3) % kValues;
    const Element x = expected[a], y = expected[b];
    const auto unary = [&](Functions::Unary function, const Element& result) {
      function(place(r), place(a));
      expected[r] = result;
    };
    const auto binary = [&](Functions::Binary function, const Element& result) {
      function(place(r), place(a), place(b));
      expected[r] = result;
    };
    switch (random() % 16) {
      case 0:
        unary(api.neg, flint.scale(x, -1));
        break;
      case 1:
        unary(api.half, flint.half(x));
        break;
      case 2:
        unary(api.sqr, flint.mul(x, x));
        break;
      case 3:
        unary(api.inv, flint.inv(x));
        break;
      case 4:
      case 5:
        binary(api.mul, flint.mul(x, y));
        break;
      case 6:
      case 7:
      case 8:
        binary(api.sub, flint.sub(x, y));
        break;
      default:
        binary(api.add, flint.add(x, y));
    }
    // A chain that has reached 0 everywhere would stay there.
    if (expected[r] == flint.zero() && random() % 2 == 0) {
      api.set_small(place(r), step);
      expected[r] = flint.scale(flint.one(), step);
    }
    ASSERT_EQ(field.get(place(r), api.degree).back(), expected[r]) << "step " << step;
  }
}

void check_library(const Request& request, int cases = 16) {
  const Plan plan = likeliest_plan(request);
  SCOPED_TRACE(command_line(plan));
  const codegen::ScratchDirectory scratch;
  // The Makefile's level costs most of the time, so only some libraries get it.
  const Field field(plan, scratch.cache(),
                    test::chance_of(command_line(plan))() % 3 == 0 ? Purpose::kUse : Purpose::kExport);
  EXPECT_NO_THROW(check_field(field, cases, test::seed()));
  check_long_chain(field, field.fp());
  check_long_chain(field, field.fp2());
}

class Libraries : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::string missing = codegen::missing_features(codegen::find_target(GetParam()));
    if (!missing.empty()) GTEST_SKIP() << "this processor lacks " << missing;
  }
};

// Most of the C is the same on every target, so x64 takes every hard prime and the others take turns, each
// with one radix after another.
TEST_P(Libraries, AgreeWithFlintOnHardPrimes) {
  const codegen::Target& target = codegen::find_target(GetParam());
  const std::vector<Integer> primes = codegen::hard_primes();
  const std::size_t stride = target.name == "x64" ? 1 : 4;
  for (std::size_t i = (test::seed() + target.lanes / 4) % stride; i < primes.size(); i += stride) {
    if (target.language == codegen::Language::kC && primes[i].bits() > 260) continue;
    const std::vector<int> radices = codegen::radices_for(target, primes[i]);
    check_library({.p = primes[i],
                   .target = GetParam(),
                   .radix = radices[(i / stride + test::chance_of(GetParam())()) % radices.size()],
                   .nonresidue = codegen::some_nonresidue(primes[i])});
  }
}

INSTANTIATE_TEST_SUITE_P(Field, Libraries,
                         testing::Values("portable", "x64", "avx2", "avx512", "avx512ifma", "avx512ifma-x1",
                                         "avx512ifma-x2"),
                         codegen::name_of_target_test);

class ArmLibraries : public testing::TestWithParam<std::string> {};

// A cross compiler and an emulator make each library dear, so the seed picks one hard prime for a target.
TEST_P(ArmLibraries, AgreeWithFlintOnHardPrimes) {
  const codegen::Target& target = codegen::find_target(GetParam());
  if (const auto reason = codegen::why_not_executable(target)) GTEST_SKIP() << *reason;
  std::mt19937_64 random = test::chance_of("radix of " + GetParam());
  for (const Integer& p : test::some_of(GetParam(), codegen::hard_primes())) {
    const std::vector<int> radices = codegen::radices_for(target, p);
    check_library({p, GetParam(), radices[random() % radices.size()]}, 4);
  }
}

INSTANTIATE_TEST_SUITE_P(Field, ArmLibraries, testing::ValuesIn(codegen::arm_target_names()),
                         codegen::name_of_target_test);

TEST(Field, AutoNeverTakesATargetInAGuest) {
  for (const int lanes : {1, 32})
    EXPECT_EQ(codegen::execution_of(fastest_target(lanes)), codegen::Execution::kInProcess);
}

TEST(Field, TakesRootsWhereAHugePowerOfTwoDividesPMinusOne) { check_library({parse_number("3*2^534+1")}, 6); }

TEST(Field, ServesTheLargestPrimes) { check_library({parse_number("2^4096-2549")}, 2); }

TEST(Field, InvertsAndRootsEveryElementOfASmallField) {
  const codegen::ScratchDirectory scratch;
  const Field field(likeliest_plan({.p = 40961, .target = "portable", .name = "small"}), scratch.cache());
  const Elements memory = field.elements(2);
  int squares = 0;
  for (int value = 1; value < 40961; ++value) {
    field.fp().set_small(memory[0], value);
    field.fp().inv(memory[1], memory[0]);
    ASSERT_EQ(field.get(memory[1]).front() * value % 40961, 1);
    if (field.fp().sqrt(memory[1], memory[0]) == 0) continue;
    ++squares;
    ASSERT_EQ(field.get(memory[1]).front().pow(2) % 40961, value);
  }
  EXPECT_EQ(squares, 40960 / 2);
  field.call("fp_set_small", std::array{codegen::Argument::of(memory[0], field.element_size() / 8),
                                        codegen::Argument::of(7U)});
  EXPECT_EQ(field.get(memory[0]).front(), 7);
}

// What a GCD finds hard: powers of two, runs of zeros and ones, and neighbours of p and of its fractions.
std::vector<Integer> hard_for_a_gcd(const Integer& p, std::mt19937_64& random) {
  std::vector<Integer> all;
  for (int bit = 0; bit < p.bits(); ++bit) {
    const Integer power = power_of_two(bit);
    for (const Integer& value : {power, power - 1, power + 1, p >> bit, p / (bit + 1), Integer(bit),
                                 power - power_of_two(static_cast<int>(random() % (bit + 1)))}) {
      all.push_back(value % p);
      all.push_back((p - all.back()) % p);
    }
  }
  return all;
}

// Division steps work in digits of 60 bits, and the symbol's rules turn on p modulo 8 and on R.
TEST(Field, InvertsAndFindsTheSymbolWhereAGcdIsHard) {
  const codegen::ScratchDirectory scratch;
  std::mt19937_64 random(test::seed());
  const std::string scalar(fastest_target(1).name), vector(fastest_target(32).name);
  const std::vector<Request> requests{{parse_number("2^60-93"), scalar},
                                      {parse_number("2^61-1"), scalar},
                                      {parse_number("2^64-2^32+1"), scalar},
                                      {parse_number("2^120-119"), scalar},
                                      {parse_number("2^128-275"), scalar},
                                      {parse_number("2^128-275"), "portable", 27},
                                      {parse_number("2^130-5"), "portable", 29},
                                      {codegen::random_prime(random, 240, 1), scalar},
                                      {codegen::random_prime(random, 241, 1), scalar},
                                      {codegen::random_prime(random, 384, 1), vector}};
  for (const Request& request : test::some_of("division steps", requests, 3)) {
    const Integer& p = request.p;
    const Field field(likeliest_plan(request), scratch.cache());
    const Reference flint(p, 1);
    const Elements memory = field.elements(1);
    std::vector<Element> elements = flint.samples(field.plan().layout, 2000, random);
    // The steps see the limbs, which hold a·R.
    for (const Integer& limbs : hard_for_a_gcd(p, random))
      elements.push_back({limbs * field.plan().layout.r_inverse() % p});
    std::vector<std::int32_t> symbols(field.lanes());
    for (const Element& a : elements) {
      field.broadcast(memory[0], a);
      field.fp().legendre(symbols.data(), memory[0]);
      ASSERT_EQ(symbols.back(), flint.legendre(a)) << a[0].hex() << " modulo " << p.hex();
      field.fp().inv(memory[0], memory[0]);
      ASSERT_EQ(field.get(memory[0]).front(), flint.inv(a)[0]) << a[0].hex() << " modulo " << p.hex();
    }
  }
}

TEST(Field, RefusesALibraryThatComputesSomethingElse) {
  const codegen::ScratchDirectory scratch;
  Plan plan = likeliest_plan({65521});
  plan.recipes["add"] = plan.recipes["sub"];
  EXPECT_NE(
      codegen::failure_of([&] { const Field field(plan, scratch.cache()); }).find("fp_add of `zeroword gen"),
      std::string::npos);
}

}  // namespace
}  // namespace zeroword::field
