#include "host/search/exhaustive/cut.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/search/exhaustive/cover.hpp"
#include "host/search/yield.hpp"

namespace zeroword {
namespace {

constexpr double kMostInnerProducts = 1 << 21;
constexpr double kMostInnerBases = 1 << 17;
constexpr double kMostHitsInShard = 20000;
constexpr double kMostHostSecondsInShard = 0.5;
// The sieve tests whether a convergent divides the least common multiple of all multipliers (Launch::tile).
constexpr double kMostBitsOfMultiple = 76;

double free_bits(const Spec& spec) {
  return static_cast<double>(spec.m_bits.high - spec.fixed.value().bits() + 1);
}

// What the sieve's work comes to, for the choices of one spec.
class CostModel {
 public:
  explicit CostModel(const Spec& spec)
      : primes_(unbounded_primes(spec)),
        largest_(largest_multiplier(spec)),
        free_bits_(free_bits(spec)),
        window_(static_cast<double>(spec.m_bits.high - spec.m_bits.low + 1)) {}

  struct Choice {
    Cut cut;
    std::uint32_t reach = 1;
    double served = 1;  // candidates of the inner primes that one base serves
    double bases = 2;   // for each candidate
  };

  const std::vector<std::uint32_t>& primes() const { return primes_; }

  // About how many products of the first `count` primes lie below 2^bits: the volume of a simplex.
  double products(int count, double bits) const {
    double scale = 1;
    for (int i = 0; i < count; ++i) {
      bits += std::log2(primes_[i]) / 2;
      scale *= std::log2(primes_[i]) * (i + 1);
    }
    return std::max(1.0, std::pow(bits, count) / scale);
  }

  // A narrow window wastes the far end of a long reach, so shorter ones are weighed too.
  Choice best_reach(const Cut& cut) const {
    // The share of a simplex that a cover puts to use, by its dimension.
    constexpr std::array<double, kMostCoveredPrimes + 1> kShareUsed{1, 1, 0.7, 0.5};
    const int covered = cut.covered_primes();
    const double tile_bits = std::log2(cut.tile);
    double divisors = 1, inner_divisors = 1;
    for (int i = covered; i < std::min<int>(covered + 10, primes_.size()); ++i) {
      divisors *= stride_in(cut.tile, primes_[i]);
      if (i < cut.inner_primes) inner_divisors = divisors;
    }
    const std::uint32_t room = largest_ / cut.tile;
    const double most =
        covered == 0 ? 1 : std::min<double>(room, std::exp2((kMostBitsOfMultiple - tile_bits) / covered));
    Choice best{cut};
    for (auto reach = static_cast<std::uint32_t>(most); reach >= 1; reach /= 2) {
      const double served = std::max(1.0, products(covered, std::log2(reach)) * kShareUsed[covered]);
      const double bases = share_of_bases(tile_bits + std::log2(reach)) / (served * divisors);
      if (bases < best.bases) best = {cut, reach, served * inner_divisors, bases};
    }
    return best;
  }

  // A best tile never gives a larger prime a larger exponent.
  Choice best_tile(Cut cut, std::size_t index, int most_exponent) const {
    Choice best = best_reach(cut);
    for (int exponent = 1; index < primes_.size() && exponent <= most_exponent; ++exponent) {
      if (cut.tile > largest_ / primes_[index]) break;
      cut.tile *= primes_[index];
      if (const Choice choice = best_tile(cut, index + 1, exponent); choice.bases < best.bases) best = choice;
    }
    return best;
  }

 private:
  // Bases start so many bits below the window, and products thin out as a power of their size.
  double share_of_bases(double bits) const {
    const double excluded = std::max(0.0, 1 - (window_ + bits) / free_bits_);
    return 1 - std::pow(excluded, static_cast<double>(primes_.size()));
  }

  std::vector<std::uint32_t> primes_;
  std::uint32_t largest_;
  double free_bits_, window_;
};

}  // namespace

std::vector<std::uint32_t> unbounded_primes(const Spec& spec) {
  std::vector<std::uint32_t> primes = spec.primes;
  const double room = free_bits(spec);
  std::erase_if(primes, [&](std::uint32_t prime) {
    const std::optional<int> most = spec.most_beyond_fixed(prime);
    return most && *most < room && Integer(prime).pow(*most + 1).bits() <= room + 1;
  });
  return primes;
}

int stride_in(std::uint32_t tile, std::uint32_t prime) {
  int stride = 1;
  for (; tile % prime == 0; tile /= prime) ++stride;
  return stride;
}

int Cut::covered_primes() const { return std::min(inner_primes, kMostCoveredPrimes); }

std::uint32_t largest_multiplier(const Spec& spec) {
  return static_cast<std::uint32_t>((std::uint64_t{33} << spec.word) / 100);
}

Cut choose_cut(const Spec& spec) {
  const CostModel model(spec);
  const std::vector<std::uint32_t>& primes = model.primes();
  const double most_hits = std::min(kMostHitsInShard, kMostHostSecondsInShard / rough_seconds_for_hit(spec));
  for (int inner = std::min<int>(kMaxInnerPrimes, primes.size());; --inner) {
    const double products = model.products(inner, free_bits(spec));
    if (products > kMostInnerProducts) continue;
    const Cut untiled{1, inner};
    const CostModel::Choice choice = model.best_tile(untiled, untiled.covered_primes(), 32);
    double candidates = products;
    for (std::size_t i = inner; i < primes.size(); ++i) candidates *= stride_in(choice.cut.tile, primes[i]);
    const double hits = candidates * hit_probability(spec, static_cast<int>(spec.m_bits.high));
    if (inner == 0 || (products / choice.served <= kMostInnerBases && hits <= most_hits)) return choice.cut;
  }
}

std::uint32_t choose_reach(const Spec& spec, const Cut& cut) { return CostModel(spec).best_reach(cut).reach; }

bool is_valid_cut(const Spec& spec, const Cut& cut) {
  const CostModel model(spec);
  if (cut.tile < 1 || cut.tile > largest_multiplier(spec) || cut.inner_primes < 0 ||
      cut.inner_primes > std::min<int>(kMaxInnerPrimes, model.primes().size())) {
    return false;
  }
  std::uint32_t rest = cut.tile;
  for (const std::uint32_t prime : std::span(model.primes()).subspan(cut.covered_primes())) {
    while (rest % prime == 0) rest /= prime;
  }
  return rest == 1 && model.products(cut.inner_primes, free_bits(spec)) <= 2 * kMostInnerProducts;
}

}  // namespace zeroword
