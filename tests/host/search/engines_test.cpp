#include <gtest/gtest.h>

#include <fstream>

#include "host/search/cpu_device.hpp"
#include "host/search/exhaustive/self_test.hpp"
#include "tests/host/search/planted.hpp"
#include "tests/host/search/reference.hpp"
#include "tests/host/search/rough_loop.hpp"
#include "tests/support/support.hpp"

namespace zeroword::test {
namespace {

class CpuEngines : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    for (const auto& cpu : cpu_devices()) {
      if (cpu->id() == "cpu:" + GetParam()) device = cpu;
    }
    if (!device->available()) GTEST_SKIP() << "this CPU lacks " << GetParam();
  }

  std::shared_ptr<const CpuDevice> device;
};

TEST_P(CpuEngines, PassTheKnownAnswerTest) {
  EXPECT_NO_THROW(require_known_answers(EngineKind::kDirect, *device));
  EXPECT_NO_THROW(require_known_answers(EngineKind::kSieve, *device));
}

TEST_P(CpuEngines, EqualANaiveEnumeration) { expect_naive_hits(*device, 150); }

TEST_P(CpuEngines, LoseNothingToAFullBuffer) { expect_overflow_loses_nothing(*device); }

TEST_P(CpuEngines, FindTheHitsOfTable1) {
  expect_13_smooth_hits(*device, EngineKind::kSieve);
  // One lane would take over a minute; EqualANaiveEnumeration covers it.
  if (GetParam() != "portable") expect_13_smooth_hits(*device, EngineKind::kDirect);
}

TEST_P(CpuEngines, MissNoPlantedHit) { EXPECT_EQ(count_missed_plants(*device->loop(), 200'000), 0); }

INSTANTIATE_TEST_SUITE_P(, CpuEngines, testing::Values("avx512", "avx2", "neon", "portable"),
                         [](const auto& test) { return test.param; });

TEST(Sieve, MissesNoPlantedHitWithARoughReciprocal) {
  EXPECT_EQ(count_missed_plants(rough_loop, 500'000), 0);
}

TEST(Sieve, MissesPlantedHitsOnceTheTileIsTooLarge) {
  EXPECT_GT(count_missed_plants(portable_loop, 20'000, 0.49), 0);
  EXPECT_GT(count_missed_plants(rough_loop, 20'000, 0.49), 0);
}

TEST(Sieve, PassesAHugePartialQuotient) { EXPECT_TRUE(flags_hard_case(portable_loop)); }

TEST(Sieve, FindsTheReferenceHitsWithABoundedS1) {
  const auto path = shared_file("data/hits/23-smooth.txt");
  if (!path) GTEST_SKIP() << "the reference hits are absent";
  std::ifstream file(*path);
  std::vector<Integer> expected;
  for (std::string line; file >> line;) {
    const Factors factors = Factors::from_text(line);
    Integer bounded = 1;
    for (const PrimePower& power : factors.powers()) {
      if (power.prime >= 17) bounded *= power.prime.pow(power.exponent);
    }
    if (bounded.bits() <= 12) expected.push_back(factors.value());
  }
  ASSERT_GT(expected.size(), 20U);
  const Plan plan = plan_for({{"primes", "3..13"}, {"s1", "17..23"}, {"s1-bits", "12"}});
  EXPECT_EQ(
      values_of(CheckedEngine(plan, EngineKind::kSieve, *fastest_cpu_device()).hits({0, plan.shards()})),
      expected);
}

}  // namespace
}  // namespace zeroword::test
