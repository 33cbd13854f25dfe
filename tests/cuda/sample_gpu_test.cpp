#include <gtest/gtest.h>

#include "cuda/devices.hpp"
#include "tests/host/search/sample/checks.hpp"

namespace zeroword::test {

TEST(GpuSampler, SamplesAsTheCpuDoes) {
  const DeviceSurvey survey = cuda::find_devices();
  if (survey.devices.empty()) GTEST_SKIP() << survey.why_none;
  expect_samples_of_cpu(survey.devices.front());
}

}  // namespace zeroword::test
