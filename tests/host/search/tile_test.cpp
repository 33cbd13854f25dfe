#include "host/search/exhaustive/tile.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/host/search/reference.hpp"

namespace zeroword::test {
namespace {

Integer value_of(const Tile& tile, std::uint64_t exponents) {
  Integer value = 1;
  for (int i = 0; i < std::ssize(tile.primes); ++i)
    value *= Integer(tile.primes[i]).pow(exponent_at(exponents, i));
  return value;
}

TEST(Tile, GivesEveryProductAsOneBaseOverOneDivisor) {
  for (const char* primes : {"3", "5,101", "3..7", "3..11", "3..17", "4294967291"}) {
    for (const char* word : {"8", "17", "32"}) {
      const Spec spec = plan_for({{"primes", primes}, {"word", word}, {"m-bits", "1..200"}}).spec();
      Spec short_spec = spec;
      short_spec.m_bits.high = 40;
      const Tile tile = choose_tile(spec, spec.primes, 1e10);
      const Integer modulus = power_of_two(256), whole = test_for(tile).value;
      std::vector<Integer> quotients;
      for (const Product& base : inner_bases(tile, 70 * kOneBit, 8)) {
        const Integer value = value_of(tile, base.origin.exponents);
        const std::vector<std::uint64_t> limbs(base.limbs, base.limbs + 8);
        ASSERT_EQ(Integer::from_limbs(limbs, 32) * whole % modulus, value);
        for (const TileDivisor& divisor : tile.divisors) {
          if (value % divisor.value == 0 && (value / divisor.value).bits() <= 40)
            quotients.push_back(value / divisor.value);
        }
      }
      std::ranges::sort(quotients);
      EXPECT_EQ(quotients, naive_candidates(short_spec)) << primes << " with words of " << word;
    }
  }
}

TEST(Tile, HasMoreDivisorsThanAnyBoxWithItsReach) {
  const Plan plan = plan_for({{"primes", "3..19"}});
  const std::vector<std::uint32_t> primes{3, 5, 7, 11};
  const Tile tile = choose_tile(plan.spec(), primes, static_cast<double>(plan.candidates()));
  std::size_t best_box = 0;
  Spec below_reach = plan.spec();
  below_reach.primes = primes;
  below_reach.m_bits = {1, Integer(tile.reach()).bits()};
  for (const Integer& box : naive_candidates(below_reach)) {
    std::size_t divisors = 1;
    const PartialFactors factored = factor_by_trial(box);
    for (const PrimePower& power : factored.factors.powers()) divisors *= power.exponent + 1;
    best_box = std::max(best_box, divisors);
  }
  EXPECT_GT(tile.divisors.size(), best_box * 3 / 2);
}

// In a window of one bit, a few divisors are worse than none, but many are far better.
TEST(Tile, IsLargeForANarrowRangeOfBitsToo) {
  const Spec spec = plan_for({{"primes", "3..17"}, {"m-bits", "479..479"}}).spec();
  EXPECT_GT(choose_tile(spec, std::vector<std::uint32_t>{3, 5, 7, 11}, 0).divisors.size(), 200U);
}

}  // namespace
}  // namespace zeroword::test
