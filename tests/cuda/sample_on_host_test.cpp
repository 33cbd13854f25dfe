// Emulated: all of the CUDA sampler but its launches, with the grid as a loop on the CPU.
#include <gtest/gtest.h>

#include "cuda/search_engine.hpp"
#include "tests/host/search/sample/checks.hpp"

namespace zeroword::test {

TEST(EmulatedGpu, SamplesAsTheCpuDoes) {
  expect_samples_of_cpu(std::make_shared<cuda::GpuDevice>(0, "emulated"));
}

}  // namespace zeroword::test
