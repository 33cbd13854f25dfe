#include "tests/host/search/planted.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "host/search/exhaustive/tile.hpp"
#include "tests/support/support.hpp"

namespace zeroword::test {
namespace {

constexpr int kPlantLimbs = 8, kPlantBits = 32 * kPlantLimbs;

struct CollectingSink final : FlagSink {
  void add(const Origin& origin) override { flags.push_back(origin); }
  std::vector<Origin> flags;
};

Integer random_below(std::mt19937_64& random, const Integer& bound) {
  std::vector<std::uint64_t> limbs(kPlantLimbs);
  std::ranges::generate(limbs, std::ref(random));
  return Integer::from_limbs(limbs, 64) % bound;
}

// Divisors of up to word − 3 bits, as choose_tile gives. One alone is the whole tile; more make it long.
Tile random_tile(std::mt19937_64& random, int word) {
  Tile tile{{3, 5, 7, 11, 13, 17}};
  tile.primes.resize(1 + random() % kMaxInnerPrimes);
  for (int count = random() % 3 == 0 ? 1 : 1 + static_cast<int>(random() % 8); count > 0; --count) {
    TileDivisor divisor{1, 0};
    for (int tries = 0, spread = 1 + static_cast<int>(random() % 3), first = static_cast<int>(random() % 6);
         tries < 24; ++tries) {
      const std::size_t i = (first + random() % spread) % tile.primes.size();
      if (std::uint64_t{divisor.value} * tile.primes[i] >> (word - 3) != 0) continue;
      divisor = {divisor.value * tile.primes[i], divisor.exponents + (1ULL << kExponentBits * i)};
    }
    Integer multiple = 1;
    for (int i = 0; i < std::ssize(tile.primes); ++i) {
      int most = exponent_at(divisor.exponents, i);
      for (const TileDivisor& other : tile.divisors) most = std::max(most, exponent_at(other.exponents, i));
      multiple *= Integer(tile.primes[i]).pow(most);
    }
    if (multiple.bits() <= 64) tile.divisors.push_back(divisor);
  }
  std::ranges::sort(tile.divisors, {}, &TileDivisor::value);
  return tile;
}

std::uint32_t random_digit(std::mt19937_64& random) {
  constexpr std::uint32_t kLargest = (1 << kDigitBits) - 1;
  return random() % 2 == 0 ? kLargest - random() % 4 : random() & kLargest >> random() % (kDigitBits + 1);
}

// What lies below the zero word of m: nearly nothing, so that a window which is cut short would borrow from
// the word; nearly all ones, so that a carry enters it; or anything.
Integer random_rest(std::mt19937_64& random, int bits) {
  const Integer edge = random_below(random, power_of_two(static_cast<int>(random() % (bits + 1))));
  return random() % 2 == 0 ? edge : power_of_two(bits) - 1 - edge;
}

}  // namespace

int count_missed_plants(const InnerLoop& loop, int plants, const std::function<void(TileTest&)>& spoil) {
  std::mt19937_64 random(seed());
  const int width = loop.width(EngineKind::kSieve);
  const Integer modulus = power_of_two(kPlantBits);
  int missed = 0;
  for (int done = 0; done < plants; done += width) {
    const int word = random() % 2 == 0 ? 32 : 8 + static_cast<int>(random() % 24);
    const int last_word = kPlantBits / word - 1;
    const Tile tile = random_tile(random, word);
    std::vector<Step> steps(1 + random() % 20);
    const auto count = static_cast<std::uint32_t>(steps.size()),
               planted = static_cast<std::uint32_t>(random() % count);
    for (std::uint32_t i = 0; i < count; ++i)
      steps[i] = {{random_digit(random) | 1, random_digit(random)}, 0, i};
    steps.resize(count + kStepsPastEnd);
    // The bases count as long, so that every word up to `last_word` is tested.
    Launch launch{EngineKind::kSieve, word, last_word, kPlantLimbs, 1, 0, 1024 * kOneBit};
    launch.tile = test_for(tile);
    launch.steps = steps.data();
    const Integer to_quotient = (Integer(launch.tile.value) * steps[planted].value()).inverse_mod(modulus);
    if (spoil) spoil(launch.tile);

    std::vector<Product> inner(width, Product{512 * kOneBit});
    std::vector<Origin> expected;
    for (int lane = 0; lane < width; ++lane) {
      const int j = 1 + static_cast<int>(random() % last_word);
      const Integer m = random_rest(random, word * j) + (random_below(random, modulus) << word * (j + 1));
      const std::uint32_t d =
          random() % 2 == 0 ? tile.reach() : tile.divisors[random() % tile.divisors.size()].value;
      std::ranges::copy((m * d * to_quotient % modulus).limbs(32, kPlantLimbs), inner[lane].limbs);
      inner[lane].origin.exponents = lane;
      expected.push_back({static_cast<std::uint64_t>(lane), planted, static_cast<std::uint32_t>(j)});
    }
    const Product root{0, {}, {1}, {0, count}};
    CollectingSink sink;
    loop.run(launch, inner.data(), width, &root, 1, sink);
    for (const Origin& plant : expected) {
      missed += std::ranges::none_of(sink.flags, [&](const Origin& flag) {
        return flag.exponents == plant.exponents && flag.shard == plant.shard && flag.word == plant.word;
      });
    }
  }
  return missed;
}

}  // namespace zeroword::test
