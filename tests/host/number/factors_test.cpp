#include "host/number/factors.hpp"

#include <random>

#include "host/number/form.hpp"
#include "host/number/notation.hpp"
#include "host/number/published.hpp"
#include "host/number/small_primes.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/support.hpp"

namespace zeroword {
namespace {

TEST(SmallPrimes, MatchKnownCounts) {
  EXPECT_EQ(primes_between(0, 19), (std::vector<std::uint64_t>{2, 3, 5, 7, 11, 13, 17, 19}));
  EXPECT_EQ(primes_between(0, 100000).size(), 9592U);
  EXPECT_EQ(primes_between(3, UINT64_MAX, 5).size(), 5U);
  EXPECT_EQ(primes_between(UINT64_MAX - 60, UINT64_MAX), std::vector<std::uint64_t>{UINT64_MAX - 58});
}

TEST(Factors, StaySortedAndMerged) {
  Factors factors = Factors::from_text("43*3^150*5^5");
  factors.multiply(3, 4);
  factors.multiply(7, 0);
  EXPECT_EQ(factors.text(), "3^154*5^5*43");
  EXPECT_EQ(factors.value(), Integer(3).pow(154) * 3125 * 43);
  EXPECT_EQ(factors.smoothness(), 43);
  EXPECT_EQ(factors.cost(), 3 * 154 + 25 + 43);
  EXPECT_EQ(Factors::from_text("1"), Factors());
  EXPECT_EQ(Factors().text(), "1");
  for (const char* text : {"", "3*", "3^", "3^0", "0"}) EXPECT_THROW(Factors::from_text(text), InputError);
}

TEST(Factors, AreFoundForRandomProducts) {
  std::mt19937_64 random(test::seed());
  for (int round = 0; round < 200; ++round) {
    Factors expected;
    for (auto count = random() % 6; count > 0; --count) {
      expected.multiply(primes_between(random() >> (38 + random() % 26), UINT64_MAX, 1)[0], 1 + random() % 4);
    }
    if (round % 2 == 0) expected.multiply(power_of_two(127) - 1, 1 + random() % 2);
    ASSERT_EQ(factor_quickly(expected.value()).value_or(Factors()).text(), expected.text());
  }
}

TEST(Factors, GiveUpOnHardNumbers) {
  for (const char* hard : {"(2^127-1)*(2^107-1)", "(2^9689-1)*(2^4423-1)"}) {
    const PartialFactors found = factor_partly(parse_number(hard) * 45);
    EXPECT_EQ(found.factors.text(), "3^2*5");
    EXPECT_EQ(found.rest, parse_number(hard));
  }
  EXPECT_FALSE(factor_quickly(parse_number("(2^127-1)*(2^107-1)")));
}

TEST(Form, IsWrittenAsPeopleKnowIt) {
  for (const char* text : {"2^372*3^239-1", "2^127-1", "2^64*3^41+1", "2*3^100-1", "2^255-19",
                           "2^448-2^224-1", "2^256-2^32-977", "2^256-2^224+2^192+2^96-1"}) {
    EXPECT_EQ(form_of(parse_number(text)).expression, text);
  }
  EXPECT_EQ(form_of(parse_number("bls12-381")).expression, parse_number("bls12-381").hex());
  EXPECT_EQ(form_of(32, Factors::from_text("3^20*23")).value(), Integer::from_text("344439374321452843007"));
}

TEST(Form, ReadsBackForEverySmallAndPublishedNumber) {
  std::vector<Integer> numbers;
  for (int n = 2; n < 300; ++n) numbers.emplace_back(n);
  for (const PublishedPrime& prime : published_primes()) numbers.push_back(parse_number(prime.name));
  for (const Integer& n : numbers) {
    const Form form = form_of(n);
    EXPECT_EQ(form.value(), n);
    EXPECT_TRUE(form.m.is_odd());
    EXPECT_EQ(parse_number(form.expression), n);
    EXPECT_TRUE(!form.factors || form.factors->value() == form.m);
  }
}

TEST(Form, ZeroWordsLieStrictlyInside) {
  EXPECT_EQ(zero_words(Integer::from_text("0x1000005000001"), 8), (std::vector{1, 2, 4, 5}));
  EXPECT_EQ(zero_words(Integer::from_text("0x100"), 8), std::vector<int>());
  EXPECT_EQ(zero_words(form_of(parse_number("bf765")).m, 32).size(), 1U);
  EXPECT_EQ(spare_bits(765, 32), 3);
  EXPECT_EQ(spare_bits(768, 32), 0);
}

}  // namespace
}  // namespace zeroword
