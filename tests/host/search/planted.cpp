#include "tests/host/search/planted.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "host/search/exhaustive/workload.hpp"
#include "tests/support/support.hpp"

namespace zeroword::test {
namespace {

constexpr int kPlantLimbs = 8;

struct CountingSink final : FlagSink {
  void add(const Origin& /*origin*/) override { ++count; }
  int count = 0;
};

// Whether each base is flagged. They count as long, so that every word up to `last_word` is tested.
int count_flagged(const InnerLoop& loop, const std::vector<Integer>& bases, int word, int last_word,
                  std::uint32_t tile) {
  // The common multiple has more factors than the tile, as in a real search.
  std::vector<std::uint32_t> factors(12, 3);
  factors.insert(factors.end(), 7, 7);
  factors.push_back(tile);
  const Launch launch{EngineKind::kSieve,           word, last_word, kPlantLimbs, 1, 0, 1024 * kOneBit, 0,
                      make_tile({tile, 0}, factors)};
  std::vector<Product> products(bases.size(), Product{512 * kOneBit});
  for (std::size_t i = 0; i < bases.size(); ++i) {
    const std::vector<std::uint64_t> limbs = bases[i].limbs(32, kPlantLimbs);
    std::copy(limbs.begin(), limbs.end(), products[i].limbs);
  }
  const Product one{0, {}, {1}};
  CountingSink sink;
  loop.run(launch, products.data(), static_cast<int>(products.size()), &one, 1, sink);
  return sink.count;
}

// A numerator a for β ≈ a/c: any, or one that gives a huge partial quotient first or last.
Integer plant_numerator(std::mt19937_64& random, std::uint32_t c) {
  const std::uint64_t small = 1 + random() % (1 << random() % 18);
  const int sign = random() % 2 == 0 ? 1 : -1;
  switch (random() % 3) {
    case 0:
      return Integer(small) * sign % c;
    case 1:
      if (c > 1 && std::gcd<std::uint64_t>(small, c) == 1) return Integer(small).inverse_mod(c) * sign % c;
      [[fallthrough]];
    default:
      return random() % c;
  }
}

// A base b with b·c mod 2^top below 2^(top − word): at either end of that stretch, or anywhere in it.
Integer plant(std::mt19937_64& random, std::uint32_t c, int word, int top) {
  const Integer room = power_of_two(top - word) - c;
  const Integer share = room * (random() >> 32) >> (32 + static_cast<int>(random() % 3 * 12));
  const Integer remainder = random() % 4 == 0 ? share : room - (random() % 2 == 0 ? share : 0);
  return ((plant_numerator(random, c) << top) + remainder + c - 1) / c;
}

}  // namespace

int count_missed_plants(const InnerLoop& loop, int plants, double tile_share) {
  std::mt19937_64 random(seed());
  const int width = loop.width(EngineKind::kSieve);
  int missed = 0;
  for (int done = 0; done < plants; done += width) {
    const int word = random() % 2 == 0 ? 32 : 8 + static_cast<int>(random() % 24);
    const int j = 1 + static_cast<int>(random() % 3);
    const auto largest = static_cast<std::uint32_t>(std::ldexp(tile_share, word));
    const std::uint32_t cofactor = random() % 2 == 0 ? 1 : 1 + random() % (largest >> random() % (word - 2));
    const std::uint32_t c = ((largest / cofactor - random() % (1 + largest / cofactor / 64)) - 1) | 1;
    std::vector<Integer> bases(width);
    for (Integer& base : bases) base = plant(random, c, word, word * (j + 1));
    missed += width - count_flagged(loop, bases, word, j, c * ((cofactor - 1) | 1));
  }
  return missed;
}

bool flags_hard_case(const InnerLoop& loop) {
  // Its multiplier exceeds 0.33·2^32, so only exact quotients are sure to reach it.
  return count_flagged(loop, {Integer::from_text("0x5422276eb0a43b04481fea92")}, 32, 2, 1489863375) == 1;
}

}  // namespace zeroword::test
