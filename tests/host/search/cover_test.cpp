#include "host/search/exhaustive/cover.hpp"

#include <gtest/gtest.h>

#include <unordered_set>

#include "host/search/sizes.hpp"

namespace zeroword {
namespace {

// Sizes tell products apart, so a cover is complete where it reaches as many as there are.
void expect_cover(const std::vector<std::uint32_t>& primes, std::uint32_t reach, int bits,
                  double least_served) {
  std::vector<Size> steps(primes.size());
  std::transform(primes.begin(), primes.end(), steps.begin(),
                 [](std::uint32_t prime) { return size_of(prime); });
  const Size limit = bits * kOneBit;
  const Cover cover = make_cover(primes, reach, limit);
  std::unordered_set<Size> reached;
  for (const CoveredExponents& base : cover.bases) {
    Size size = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) size += base.at(i) * steps[i];
    for (const Factor& multiplier : cover.multipliers) {
      ASSERT_LE(multiplier.value, reach);
      if (size + multiplier.size < limit) reached.insert(size + multiplier.size);
    }
  }
  EXPECT_EQ(reached.size(), SizeTable(steps, limit).count(0, limit));
  EXPECT_GE(static_cast<double>(reached.size()) / static_cast<double>(cover.bases.size()), least_served);
}

TEST(Cover, ReachesEveryProduct) {
  expect_cover({}, 1, 100, 1);
  expect_cover({3}, 1'400'000'000, 1024, 19);
  expect_cover({3, 5}, 30'000, 1024, 20);
  expect_cover({7, 257, 65537}, 1000, 300, 1);
  expect_cover({3, 5, 7}, 1, 40, 1);
}

// The best box below this reach, 3^4·5^3·7^2, has 60 divisors.
TEST(Cover, ServesMoreThanABox) { expect_cover({3, 5, 7}, 583'027, 240, 75); }

}  // namespace
}  // namespace zeroword
