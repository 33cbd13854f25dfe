#include "host/search/exhaustive/workload.hpp"

#include <algorithm>
#include <limits>

#include "host/base/errors.hpp"
#include "host/search/exhaustive/cover.hpp"
#include "host/search/exhaustive/shard_space.hpp"

namespace zeroword {
namespace {

// The highest power of a wheel that fits in `bits`; or the wheel itself.
Leap leap_of(const Factor& wheel, int bits) {
  Leap leap{wheel, 1};
  while (wheel.value > 1 && (std::uint64_t{leap.factor.value} * wheel.value) >> bits == 0) {
    leap = {{leap.factor.value * wheel.value, leap.factor.size + wheel.size}, leap.exponent + 1};
  }
  return leap;
}

Launch make_launch(const ShardSpace& space, EngineKind engine) {
  const Spec& spec = space.spec();
  Launch launch{};
  launch.engine = engine;
  launch.word = spec.word;
  launch.zero_words = spec.zero_words;
  launch.last_word = static_cast<int>(spec.m_bits.high - 1) / spec.word - 1;
  launch.limbs = compiled_limbs(launch.word, (launch.word * (launch.last_word + 1) + 31) / 32);
  launch.low = space.low();
  launch.high = space.high();
  launch.margin = space.margin();
  // A wheel with no prime leaves the window at its first step.
  for (int i = 0; i < kWheels; ++i) {
    const std::uint32_t prime = i < space.cut().inner_primes ? space.inner_generators()[i].prime : 1;
    launch.wheels[i] = {prime, prime == 1 ? kBeyondEveryWindow : size_of(prime)};
  }
  launch.leaps[0] = leap_of(launch.wheels[0], 32);
  launch.leaps[1] = leap_of(launch.wheels[0], 7);
  return launch;
}

// The bases of a cover as products, ascending.
std::vector<Product> products_of(const Cover& cover, std::span<const std::uint32_t> primes, int limbs) {
  std::vector<Leap> singles, leaps;
  for (const std::uint32_t prime : primes) {
    singles.push_back({{prime, size_of(prime)}, 1});
    leaps.push_back(leap_of(singles.back().factor, 32));
  }
  std::vector<Product> list(cover.bases.size(), Product{0, {}, {1}});
  for (std::size_t k = 0; k < list.size(); ++k) {
    for (std::size_t i = 0; i < primes.size(); ++i) {
      int exponent = cover.bases[k][i];
      list[k].size += exponent * singles[i].factor.size;
      list[k].origin.exponents += static_cast<std::uint64_t>(exponent) << (kExponentBits * i);
      for (const Leap& leap : {leaps[i], singles[i]}) {
        for (; exponent >= leap.exponent; exponent -= leap.exponent)
          scale_limbs(list[k], leap.factor.value, limbs);
      }
    }
  }
  std::sort(list.begin(), list.end(), [](const Product& a, const Product& b) { return a.size < b.size; });
  return list;
}

// Each prime, as often as it divides any one of the multipliers.
std::vector<std::uint32_t> prime_factors_of_multiple(const std::vector<Factor>& multipliers,
                                                     const Spec& spec) {
  std::vector<std::uint32_t> factors;
  for (const std::uint32_t prime : spec.primes) {
    for (std::uint64_t power = prime; power >> 32 == 0; power *= prime) {
      const auto is_power = [&](const Factor& factor) { return factor.value == power; };
      if (std::none_of(multipliers.begin(), multipliers.end(), is_power)) break;
      factors.push_back(prime);
    }
  }
  return factors;
}

// Extends the list by the inner primes from `first` on. The sieve's advance by their strides.
std::vector<Product> with_inner_primes(std::vector<Product> list, int first, const ShardSpace& space,
                                       const Launch& launch) {
  const bool sieve = launch.engine == EngineKind::kSieve;
  for (int i = first; i < space.cut().inner_primes; ++i) {
    Generator generator = space.inner_generators()[i];
    const Size prime_size = size_of(generator.prime);
    if (!sieve) generator = {generator.prime, 1, prime_size, generator.limit};
    const auto exponents = static_cast<std::uint64_t>(generator.step / prime_size) << (kExponentBits * i);
    list = with_multiples(
        list, generator.step, generator.limit, [](const Product& product) { return product.size; },
        [&](Product product) {
          take_step(product, generator, launch.limbs);
          product.origin.exponents += exponents;
          return product;
        });
  }
  return list;
}

}  // namespace

Tile make_tile(const Factor& largest, std::vector<std::uint32_t> prime_factors) {
  Tile tile{largest, {1, 1, 1}, {}};
  Integer multiple = 1;
  std::sort(prime_factors.rbegin(), prime_factors.rend());
  for (const std::uint32_t prime : prime_factors) {
    double* slot = tile.factors;
    while (slot != std::end(tile.factors) && *slot * prime >= (slot == tile.factors ? 0x1p50 : 0x1p19))
      ++slot;
    if (slot == std::end(tile.factors))
      throw Error("the sieve's multipliers have too large a common multiple");
    *slot *= prime;
    multiple *= prime;
  }
  const std::vector<std::uint64_t> limbs = multiple.limbs(32, 3);
  std::copy(limbs.begin(), limbs.end(), tile.limbs);
  return tile;
}

Workload::Workload(const ShardSpace& space, EngineKind engine)
    : space(space), launch(make_launch(space, engine)), index(space.index()) {
  if (engine == EngineKind::kDirect) {
    multipliers = space.multipliers();
    inner = with_inner_primes({Product{0, {}, {1}}}, kWheels, space, launch);
  } else {
    multipliers = {{1, 0}};
    std::vector<std::uint32_t> covered = unbounded_primes(space.spec());
    covered.resize(space.cut().covered_primes());
    const Size budget = space.high() - space.fixed_size();
    const Cover cover = make_cover(covered, choose_reach(space.spec(), space.cut()), budget);
    inner = with_inner_primes(products_of(cover, covered, launch.limbs), space.cut().covered_primes(), space,
                              launch);
    for (const Factor& a : cover.multipliers) {
      for (const Factor& b : space.tile_divisors()) tile.push_back({a.value * b.value, a.size + b.size});
    }
    const auto smaller = [](const Factor& a, const Factor& b) { return a.value < b.value; };
    launch.tile = make_tile(*std::max_element(tile.begin(), tile.end(), smaller),
                            prime_factors_of_multiple(tile, space.spec()));
    std::vector<Size> sizes(inner.size());
    std::transform(inner.begin(), inner.end(), sizes.begin(),
                   [](const Product& product) { return product.size; });
    inner_sizes = SizeTable::of(std::move(sizes), budget);
  }
  fixed.size = space.fixed_size();
  const std::vector<std::uint64_t> limbs = space.spec().fixed.value().limbs(32, kMaxLimbs);
  std::copy(limbs.begin(), limbs.end(), fixed.limbs);
}

std::vector<Product> Workload::outer_products(ShardRange range) const {
  std::vector<Product> products;
  products.reserve(range.size() * multipliers.size());
  const auto step = [&](Product& product, const Generator& generator) {
    take_step(product, generator, launch.limbs);
  };
  space.walk(range, fixed, step, [&](std::uint64_t shard, const Product& outer) {
    for (std::uint32_t i = 0; i < multipliers.size(); ++i) {
      const Size size = outer.size + multipliers[i].size;
      if (size >= launch.high || size + inner.back().size < launch.least_pair()) continue;
      Product& product = products.emplace_back(outer);
      if (i != 0) scale_limbs(product, multipliers[i].value, launch.limbs);
      product.size = size;
      product.origin = {0, static_cast<std::uint32_t>(shard - range.first), i};
    }
  });

  // Sorting keys and moving each product once is far cheaper than sorting the products.
  std::vector<std::pair<Size, std::uint32_t>> order;
  order.reserve(products.size());
  for (const Product& product : products) order.emplace_back(product.size, order.size());
  std::sort(order.begin(), order.end());
  std::vector<Product> sorted;
  sorted.reserve(products.size());
  for (const auto& key : order) sorted.push_back(products[key.second]);
  return sorted;
}

std::uint64_t Workload::expected_cover(ShardRange range) const {
  if (launch.engine == EngineKind::kDirect) return space.count_candidates(range);
  std::uint64_t bases = 0;
  space.walk(
      range, fixed.size, [](Size& size, const Generator& generator) { size += generator.step; },
      [&](std::uint64_t, Size used) {
        bases += inner_sizes.count(launch.least_pair() - used, launch.high - used);
      });
  return bases;
}

}  // namespace zeroword
