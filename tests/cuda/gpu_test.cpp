#include <gtest/gtest.h>

#include "cuda/devices.hpp"
#include "tests/host/search/reference.hpp"

namespace zeroword::test {
namespace {

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (survey.devices.empty()) GTEST_SKIP() << survey.why_none;
  }
  const Device& device() const { return *survey.devices.front(); }

  const DeviceSurvey survey = cuda::find_devices();
};

TEST_F(Gpu, EqualsANaiveEnumeration) { expect_naive_hits(device(), 150); }
TEST_F(Gpu, LosesNothingToAFullBuffer) { expect_overflow_loses_nothing(device()); }

TEST_F(Gpu, FindsTheHitsOfTable1) {
  const Plan plan = plan_for({{"primes", "3..19"}});
  const std::vector<Integer> sieved =
      values_of(CheckedEngine(plan, EngineKind::kSieve, device()).hits({0, plan.shards()}));
  EXPECT_EQ(sieved.size(), 1259U);
  EXPECT_EQ(values_of(CheckedEngine(plan, EngineKind::kDirect, device()).hits({0, plan.shards()})), sieved);
}

}  // namespace
}  // namespace zeroword::test
