// Engine lattice against a naive enumeration in machine words, and at its real sizes.
#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <set>

#include "host/number/small_primes.hpp"
#include "host/search/searcher.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/support.hpp"

namespace zeroword {
namespace {

using Numbers = std::set<std::uint64_t>;

Spec spec_of(SpecFlags flags) {
  flags["engine"] = "lattice";
  return resolve_spec(flags).spec;
}

Spec wide_spec(const std::string& primes, const std::string& seed = "1") {
  return spec_of({{"primes", primes},
                  {"word", "64"},
                  {"free-words", "1"},
                  {"x", "384"},
                  {"bits", "758..766"},
                  {"seed", seed}});
}

std::vector<Hit> hits_in(const Plan& plan, ShardRange range) { return Searcher(plan, {}, {}).search(range); }

std::set<Integer> values_of(const std::vector<Hit>& hits) {
  std::set<Integer> values;
  for (const Hit& hit : hits) values.insert(hit.m);
  return values;
}

std::vector<std::uint64_t> multiples(std::vector<std::uint64_t> values,
                                     const std::vector<std::uint32_t>& primes, int bits) {
  for (const std::uint64_t prime : primes) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (values[index] * prime >> bits == 0) values.push_back(values[index] * prime);
    }
  }
  return values;
}

bool meets_conditions(const Spec& spec, std::uint64_t m) {
  const auto bits = static_cast<int>(std::bit_width(m));
  if ((m - 1) % (1ULL << (spec.word * spec.free_words)) != 0 || !spec.m_bits.contains(bits)) return false;
  int zero_words = 0;
  for (std::uint64_t rest = m; rest != 0; rest >>= spec.word) zero_words += rest % (1ULL << spec.word) == 0;
  for (const std::uint32_t prime : primes_between(3, 60)) {
    int exponent = 0;
    for (std::uint64_t rest = m; rest % prime == 0; rest /= prime) ++exponent;
    if (spec.squarefree && exponent > 1) return false;
    if (spec.exponents.contains(prime) && !spec.exponents.at(prime).contains(exponent)) return false;
  }
  return zero_words >= spec.zero_words && !spec.exponents_for(bits).empty();
}

Numbers naive_hits(const Spec& spec) {
  std::vector<std::uint64_t> starts;
  const Range cofactors = spec.cofactor.value_or(Range{1, 1});
  for (const std::uint64_t of_s1 : multiples({1}, spec.s1, spec.s1.empty() ? 1 : spec.s1_bits)) {
    for (auto cofactor = cofactors.low; cofactor <= cofactors.high; cofactor += 2)
      starts.push_back(spec.fixed.value().low_word() * of_s1 * cofactor);
  }
  Numbers hits;
  for (const std::uint64_t m : multiples(starts, spec.primes, static_cast<int>(spec.m_bits.high))) {
    if (meets_conditions(spec, m)) hits.insert(m);
  }
  return hits;
}

SpecFlags random_flags(std::mt19937_64& random) {
  const auto one_in = [&](int count) { return random() % count == 0; };
  const auto number = [&](int low, int high) { return std::to_string(low + random() % (high - low + 1)); };
  SpecFlags flags{{"primes", one_in(3) ? "5..19" : "3..17"},
                  {"free-words", "1"},
                  {"word", number(9, 13)},
                  {"m-bits", number(24, 34) + ".." + number(36, 40)},
                  {"x", "8..20"},
                  {"balance", "any"},
                  {"sign", one_in(2) ? "+1" : "-1"},
                  {"seed", number(0, 1000)}};
  if (one_in(6)) {
    flags["squarefree"] = "true";
    flags["primes"] = "3..47";
    flags["word"] = "8";
  } else if (one_in(6)) {
    flags["free-words"] = "2";
    flags["word"] = "8";
    flags["primes"] = "3..23";
  }
  if (one_in(3)) flags["fixed"] = one_in(2) ? "7" : "3*53";
  if (one_in(3)) flags["cofactor"] = number(1, 5) + ".." + number(7, 15);
  if (one_in(3)) flags["exponent"] = "5=1.." + number(1, 4) + ",11=0.." + number(0, 2);
  if (one_in(3)) flags["bits"] = "40.." + number(44, 50);
  if (one_in(4)) flags["spare-bits"] = "2";
  if (one_in(4)) flags["residue"] = "2:59";
  if (one_in(3)) {
    flags["s1"] = "29..37";
    flags["s1-bits"] = number(5, 11);
  }
  return flags;
}

std::vector<int> prime_exponents(const Spec& spec, std::uint64_t m) {
  std::vector<int> exponents = spec.exponents_of(m);
  std::erase_if(exponents, [&](int x) { return !is_prime((m << x) + spec.sign); });
  return exponents;
}

TEST(Lattice, FindsOnlyTrueHitsAndNearlyAllOfThem) {
  std::mt19937_64 random(test::seed());
  std::size_t expected_in_all = 0, found_in_all = 0, primes = 0;
  for (int round = 0; round < 40; ++round) {
    const Spec spec = spec_of(random_flags(random));
    SCOPED_TRACE(spec.canonical());
    const Numbers expected = naive_hits(spec);
    std::vector<Hit> hits;
    try {
      const Plan plan = Plan::make(spec);
      hits = hits_in(plan, {14, 20});
      // The engine draws its hits, so it needs more shards where there are hundreds.
      if (hits.size() < expected.size() * 97 / 100) hits = hits_in(plan, {14, 44});
    } catch (const InputError& error) {
      // A refusal says that hardly a prime exists; hits may.
      std::size_t lost = 0;
      for (const std::uint64_t m : expected) lost += prime_exponents(spec, m).size();
      EXPECT_LE(lost, 3U) << error.what();
      continue;
    }
    for (const Hit& hit : hits) {
      ASSERT_TRUE(hit.m.bits() <= 40 && expected.contains(hit.m.low_word())) << hit.m;
      EXPECT_EQ(hit.factors.value(), hit.m);
      std::vector<int> proved;
      proved.reserve(hit.primes.size());
      for (const ProvedExponent& prime : hit.primes) proved.push_back(prime.x);
      EXPECT_EQ(proved, prime_exponents(spec, hit.m.low_word())) << hit.m;
      primes += proved.size();
    }
    EXPECT_GE(hits.size() + 1, expected.size() * 8 / 10);
    expected_in_all += expected.size();
    found_in_all += hits.size();
  }
  EXPECT_GT(primes, 100U);
  EXPECT_GE(found_in_all, expected_in_all * 97 / 100);
  std::cout << found_in_all << " of " << expected_in_all << " hits\n";
}

TEST(Lattice, FindsZeroWordsBesideFreeOnes) {
  const Spec spec = spec_of({{"primes", "3..23"},
                             {"word", "8"},
                             {"free-words", "1"},
                             {"zero-words", "1"},
                             {"m-bits", "33..42"},
                             {"x", "16"},
                             {"balance", "any"}});
  const Numbers expected = naive_hits(spec);
  const std::vector<Hit> hits = hits_in(Plan::make(spec), {0, 4});
  for (const Hit& hit : hits) EXPECT_TRUE(expected.contains(hit.m.low_word()) && !hit.zero_words.empty());
  EXPECT_GT(hits.size(), expected.size() * 8 / 10);
}

TEST(Lattice, FindsPrimesWithAFree64BitWord) {
  std::size_t primes = 0;
  for (const Hit& hit : hits_in(Plan::make(wide_spec("3..73")), {0, 40})) {
    EXPECT_EQ(hit.m.low_word(), 1U);
    EXPECT_TRUE(hit.m.bits() >= 374 && hit.m.bits() <= 382 && hit.factors.smoothness() <= 73);
    primes += hit.primes.size();
  }
  EXPECT_GE(primes, 3U);
}

TEST(Lattice, FindsSquarefreeProductsOfManyPrimes) {
  const Spec spec =
      spec_of({{"primes", "3..700"}, {"squarefree", "true"}, {"free-words", "1"}, {"x", "384"}});
  const std::vector<Hit> hits = hits_in(Plan::make(spec), {0, 2});
  EXPECT_GT(hits.size(), 10U);
  for (const Hit& hit : hits) {
    EXPECT_EQ(hit.m.low_word() % (1ULL << 32), 1U);
    for (const PrimePower& power : hit.factors.powers()) EXPECT_EQ(power.exponent, 1);
  }
}

TEST(Lattice, ShardsDependOnlyOnThePlanAndTheSeed) {
  const Plan plan = Plan::make(wide_spec("3..127"));
  const Plan loaded = Plan::load(plan.spec(), plan.text());
  EXPECT_EQ(loaded.text(), plan.text());
  std::set<Integer> apart = values_of(hits_in(loaded, {21, 22})),
                    other = values_of(hits_in(loaded, {20, 21}));
  const std::size_t with_repeats = apart.size() + other.size();
  apart.merge(other);
  EXPECT_GT(apart.size(), std::max<std::size_t>(20, with_repeats * 8 / 10));
  EXPECT_EQ(values_of(hits_in(plan, {20, 22})), apart);
  EXPECT_NE(values_of(hits_in(Plan::load(wide_spec("3..127", "2"), plan.text()), {20, 22})), apart);
}

// A stored job resumes with the same shards on every processor and in every later release. A beam sees only a
// sample of these hits, so any change to its arithmetic shows. Without --fixed, the plan needs no steps.
TEST(Lattice, AStoredPlanKeepsItsHits) {
  const Spec spec = spec_of({{"primes", "3..19"}, {"word", "16"}, {"free-words", "1"}, {"x", "384"}});
  const Plan plan = Plan::load(
      spec,
      "version=1 width=256 beams=32 keep=256 axes=3,5,7,11,13,17,19;1623,2378,2875,3542,3789,4186,4350;"
      "70654,37610,23346,12092,9533,6559,5629;17,30,45,84,105,149,171,146 windows=374,394,1024 steps= "
      "bases=-13,0,3,-1,1,2,1;17,-2,-3,-3,-1,-1,1;9,0,1,-2,1,-1,-2;6,-1,-4,-1,3,-2,1;-3,10,-2,-5,0,1,0;"
      "7,-3,-4,-1,1,1,0;-2,3,-8,1,1,2,1");
  Integer sum = 0;
  for (const Hit& hit : hits_in(plan, {200, 201})) sum += hit.m;
  EXPECT_EQ((sum % 1'000'000'007).decimal(), "481800703");
}

TEST(Lattice, PrefersSmallPrimesButReachesTheOthersLater) {
  const Plan plan = Plan::make(wide_spec("3..2000"));
  const auto largest_in = [&](ShardRange range) {
    Integer largest = 0;
    for (const Hit& hit : hits_in(plan, range)) largest = std::max(largest, hit.factors.smoothness());
    return largest;
  };
  const Integer early = largest_in({0, 2});
  EXPECT_TRUE(early > 50 && early < 400) << early;
  EXPECT_GT(largest_in({1'000'000, 1'000'004}), 400);
}

TEST(Lattice, RefusesWhatIsHopeless) {
  EXPECT_TRUE(test::is_refused([] { Plan::make(wide_spec("3..19")); }, "it would need about 2"));
  const SpecFlags too_long{{"primes", "3..97"}, {"word", "64"}, {"free-words", "5"}, {"x", "384"}};
  EXPECT_TRUE(test::is_refused([&] { Plan::make(spec_of(too_long)); }, "out of reach"));
  const SpecFlags other_coset{{"primes", "5,13,17,29"}, {"fixed", "3"}, {"word", "8"}, {"free-words", "1"}};
  EXPECT_TRUE(test::is_refused([&] { Plan::make(spec_of(other_coset)); }, "no product of these primes"));
  EXPECT_TRUE(
      test::is_refused([] { Searcher(Plan::make(wide_spec("3..73")), {.device = "cuda"}, {}); }, "CPU"));
}

TEST(Lattice, RefusesADamagedPlan) {
  const Spec spec = wide_spec("3..73");
  std::string text = Plan::make(spec).text();
  EXPECT_THROW(Plan::load(spec, text.substr(0, text.size() / 3)), Error);
  EXPECT_THROW(Plan::load(spec, "version=2" + text.substr(9)), Error);
  EXPECT_THROW(Plan::load(wide_spec("5..79"), text), Error);
  EXPECT_THROW(Plan::load(spec, text.insert(text.rfind(','), "1")), Error);
}

TEST(Lattice, ForecastsItsYieldAndStops) {
  const Searcher searcher(Plan::make(wide_spec("3..127")), {}, {});
  const Forecast forecast = searcher.forecast();
  EXPECT_TRUE(forecast.expected_hits > 40 && forecast.expected_hits < 200) << forecast.expected_hits;
  EXPECT_GT(forecast.estimated_seconds, 0);
  const std::stop_source source;
  source.request_stop();
  EXPECT_THROW(searcher.search({0, 1000}, source.get_token()), Interrupted);
}

}  // namespace
}  // namespace zeroword
