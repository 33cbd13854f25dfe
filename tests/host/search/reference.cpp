#include "tests/host/search/reference.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "tests/support/support.hpp"

namespace zeroword::test {
namespace {

std::vector<Integer> closure(std::vector<Integer> values, const std::vector<std::uint32_t>& primes,
                             int bits) {
  for (const std::uint32_t prime : primes) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (Integer next = values[i] * prime; next.bits() <= bits) values.push_back(std::move(next));
    }
  }
  return values;
}

int between(std::mt19937_64& random, int low, int high) {
  return low + static_cast<int>(random() % (high - low + 1));
}

std::string random_primes(std::mt19937_64& random, int count) {
  const std::vector<std::string> pool{"3",  "3",  "3",  "5",  "5",   "7",     "7",
                                      "11", "13", "17", "23", "257", "65537", "4294967291"};
  std::string text;
  for (int i = 0; i < count; ++i) text += (i == 0 ? "" : ",") + pool[random() % pool.size()];
  return text;
}

// A factor of about this many bits, whose product with `part` has a zero word. The engines do not care
// whether it is prime.
Integer factor_with_hit(std::mt19937_64& random, const Integer& part, int bits, int word) {
  std::vector<std::uint64_t> words(between(random, 1, bits / word - 2));
  for (std::uint64_t& value : words) value = random() >> (64 - word) | 1;
  const int known = word * static_cast<int>(words.size() + 1);
  const Integer low =
      Integer::from_limbs(words, word) * part.inverse_mod(power_of_two(known)) % power_of_two(known);
  return low + (Integer(3).pow(1024) % power_of_two(bits - 1 - known) << known) + power_of_two(bits - 1);
}

}  // namespace

Plan plan_for(SpecFlags flags) {
  flags["hits"] = "true";
  return Plan::make(resolve_spec(flags).spec);
}

std::vector<Integer> naive_candidates(const Spec& spec) {
  const auto high = static_cast<int>(spec.m_bits.high);
  std::vector<Integer> values = closure({1}, spec.s1, spec.s1_bits);
  for (Integer& value : values) value *= spec.fixed.value();
  values = closure(values, spec.primes, high);
  std::erase_if(values, [&](const Integer& m) { return !spec.m_bits.contains(m.bits()); });
  for (const auto& [prime, bound] : spec.exponents) {
    std::erase_if(values, [&](const Integer& m) {
      return m % Integer(prime).pow(bound.low) != 0 || m % Integer(prime).pow(bound.high + 1) == 0;
    });
  }
  std::sort(values.begin(), values.end());
  return values;
}

std::vector<Integer> naive_hits(const Spec& spec) {
  std::vector<Integer> hits = naive_candidates(spec);
  std::erase_if(hits, [&](const Integer& m) {
    const std::vector<std::uint64_t> words = m.limbs(spec.word);
    return std::count(words.begin(), words.end(), 0) < spec.zero_words;
  });
  return hits;
}

std::vector<Integer> values_of(const std::vector<Hit>& hits) {
  std::vector<Integer> values;
  values.reserve(hits.size());
  for (const Hit& hit : hits) values.push_back(hit.m);
  return values;
}

Spec random_spec(std::mt19937_64& random) {
  while (true) {
    const int word = random() % 3 == 0 ? 32 : between(random, 8, random() % 2 == 0 ? 12 : 31);
    const int free_bits = between(random, 10, 56);
    const int fixed_bits = word <= 12 && random() % 2 == 0 ? 1 : between(random, 4 * word, 1024 - free_bits);
    const int high = fixed_bits + free_bits;
    SpecFlags flags{{"primes", random_primes(random, between(random, 1, 6))},
                    {"word", std::to_string(word)},
                    {"zero-words", std::to_string(word <= 10 ? between(random, 1, 2) : 1)},
                    {"m-bits", Range{high - between(random, 0, free_bits), high}.text()},
                    {"hits", "true"}};
    if (random() % 2 == 0) {
      flags["s1"] = random_primes(random, 2) + ",19,29";
      flags["s1-bits"] = std::to_string(between(random, 4, std::min(18, free_bits - 1)));
    }
    Spec spec;
    try {
      spec = resolve_spec(flags).spec;
    } catch (const InputError&) {
      continue;  // too short for its zero words
    }
    if (fixed_bits == 1) {
      if (random() % 2 == 0)
        spec.exponents[spec.primes[random() % spec.primes.size()]] = {0, between(random, 0, 4)};
      return spec;
    }
    Integer part = 1;
    for (int i = 0; i < 60; ++i) {
      const Integer next = part * spec.primes[random() % spec.primes.size()];
      if (next.bits() <= free_bits) part = next;
    }
    spec.fixed.multiply(factor_with_hit(random, part, fixed_bits, word), 1);
    return spec;
  }
}

Plan random_plan(std::mt19937_64& random) {
  const Spec spec = random_spec(random);
  if (random() % 2 == 0) return Plan::make(spec);
  Cut cut{between(random, 0, static_cast<int>(unbounded_primes(spec).size()))};
  for (int i = between(random, 0, 12); i > 0; --i) {
    const auto& primes = spec.s1.empty() || random() % 2 == 0 ? spec.primes : spec.s1;
    Cut wider = cut;
    wider.step_box.multiply(primes[random() % primes.size()], between(random, 1, 3));
    if (is_valid_cut(spec, wider)) cut = wider;
  }
  return Plan::make(spec, cut);
}

void expect_naive_hits(const Device& device, int specs) {
  std::mt19937_64 random(seed());
  int specs_with_hits = 0;
  for (int i = 0; i < specs; ++i) {
    const Plan plan = random_plan(random);
    SCOPED_TRACE(plan.spec().canonical() + ' ' + plan.text());
    const std::vector<Integer> expected = naive_hits(plan.spec());
    specs_with_hits += expected.empty() ? 0 : 1;
    const std::uint64_t middle = random() % (plan.shards() + 1);
    for (const EngineKind kind : {EngineKind::kDirect, EngineKind::kSieve}) {
      const CheckedEngine engine(plan, kind, device);
      std::vector<Hit> hits = engine.hits({0, middle});
      for (Hit& hit : engine.hits({middle, plan.shards()})) hits.push_back(std::move(hit));
      for (const Hit& hit : hits) ASSERT_EQ(hit.factors.value(), hit.m);
      std::vector<Integer> found = values_of(hits);
      std::sort(found.begin(), found.end());
      ASSERT_EQ(found, expected) << name_of(kind);
    }
  }
  EXPECT_GT(specs_with_hits, specs / 2);
}

void expect_overflow_loses_nothing(const Device& device) {
  const SpecFlags flags{
      {"primes", "3..13"}, {"word", "10"}, {"m-bits", "40..50"}, {"s1", "17,19"}, {"s1-bits", "9"}};
  const Plan plan = Plan::make(plan_for(flags).spec(), {5, Factors::from_text("17")});
  const std::vector<Integer> expected = naive_hits(plan.spec());
  ASSERT_GT(expected.size(), 10 * plan.shards());
  ASSERT_GT(plan.shards(), 2U);
  for (const EngineKind kind : {EngineKind::kDirect, EngineKind::kSieve}) {
    EXPECT_EQ(values_of(CheckedEngine(plan, kind, device, 1).hits({0, plan.shards()})), expected);
  }
}

void expect_13_smooth_hits(const Device& device, EngineKind kind) {
  const Plan plan = plan_for({{"primes", "3..13"}});
  std::vector<std::string> found;
  for (const Hit& hit : CheckedEngine(plan, kind, device).hits({0, plan.shards()}))
    found.push_back(hit.factors.text());
  EXPECT_EQ(found, (std::vector<std::string>{"3^27*5^18*7^69*11^10*13^23", "3^122*5^17*11^43*13^15",
                                             "3^123*5^17*11^43*13^15"}));
}

}  // namespace zeroword::test
