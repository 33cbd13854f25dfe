// Emulated: all of the CUDA engine but its launches, with the grid as a loop on the CPU.
#include <gtest/gtest.h>

#include "cuda/search_engine.hpp"
#include "host/search/exhaustive/self_test.hpp"
#include "tests/host/search/reference.hpp"

namespace zeroword::test {
namespace {

cuda::GpuDevice emulated() { return {0, "emulated"}; }

TEST(EmulatedGpu, PassesTheKnownAnswerTest) {
  EXPECT_NO_THROW(require_known_answers(EngineKind::kDirect, emulated()));
  EXPECT_NO_THROW(require_known_answers(EngineKind::kSieve, emulated()));
}

TEST(EmulatedGpu, EqualsANaiveEnumeration) { expect_naive_hits(emulated(), 100); }
TEST(EmulatedGpu, WithWeakDoublesEqualsANaiveEnumeration) {
  expect_naive_hits(cuda::GpuDevice(0, "emulated", false), 60);
}
TEST(EmulatedGpu, LosesNothingToAFullBuffer) { expect_overflow_loses_nothing(emulated()); }

}  // namespace
}  // namespace zeroword::test
