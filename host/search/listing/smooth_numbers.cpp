#include "host/search/listing/smooth_numbers.hpp"

#include <algorithm>
#include <utility>

#include "host/number/flint.hpp"

namespace zeroword {
namespace {

// The largest power of the prime that a least cofactor can have.
int most_in_cofactor(const Spec& spec, std::uint32_t prime, bool is_free) {
  if (!spec.cofactor || (is_free && spec.cofactor->low == 1)) return 0;
  int exponent = 0;
  for (std::int64_t rest = spec.cofactor->high; rest >= prime; rest /= prime) ++exponent;
  return exponent;
}

}  // namespace

class SmoothNumbers::Walk {
 public:
  Walk(const SmoothNumbers& numbers, SizeWindow window, std::uint64_t first, std::uint64_t count,
       const Visit& visit)
      : numbers_(numbers),
        window_{window.low - kSizeTolerance, window.high + kSizeTolerance},
        skip_(first),
        left_(count),
        visit_(visit),
        products_(numbers.levels_.size()),
        exponents_(numbers.levels_.size()) {}

  // In: the points hold more than skip_ products of the first `levels` primes.
  void descend(std::size_t levels, Range points, Size size, const Integer& product) {
    if (levels == 0) return --left_, visit_(product, exponents_);
    if (levels == numbers_.s1_levels_) {
      points.high = std::min(points.high, numbers_.s1_room_ / numbers_.unit_ + numbers_.slack_);
      s1_limit_ = size + numbers_.s1_room_;
    }
    if (levels == 1) return finish(points, size, product);
    const Level& level = numbers_.levels_[levels - 1];
    Integer& grown = products_[levels - 1];
    int reached = 0;
    for (int exponent = 0; exponent <= level.most && level.steps[exponent] <= points.high && left_ > 0;
         ++exponent) {
      const Range rest{points.low - level.steps[exponent], points.high - level.steps[exponent]};
      if (const std::uint64_t count = numbers_.count_on_grid(levels - 1, rest); count <= skip_) {
        skip_ -= count;
        continue;
      }
      if (exponent > 0) {
        fmpz_mul(grown.raw(), (reached == 0 ? product : grown).raw(),
                 Integer(level.prime).pow(exponent - reached).raw());
        reached = exponent;
      }
      exponents_[levels - 1] = level.least + exponent;
      descend(levels - 1, rest, size + exponent * level.size, exponent == 0 ? product : grown);
    }
  }

 private:
  void finish(Range points, Size size, const Integer& product) {
    const Level& level = numbers_.levels_.front();
    auto exponent = static_cast<int>(std::ranges::lower_bound(level.steps, points.low) - level.steps.begin() +
                                     static_cast<int>(std::exchange(skip_, 0)));
    for (; exponent <= level.most && level.steps[exponent] <= points.high && left_ > 0; ++exponent, --left_) {
      exponents_.front() = level.least + exponent;
      const Size whole = size + exponent * level.size;
      if (!window_.contains(whole) || !s1_fits(whole)) continue;
      fmpz_mul(products_.front().raw(), product.raw(), numbers_.first_powers_[exponent].raw());
      visit_(products_.front(), exponents_);
    }
  }

  bool s1_fits(Size size) const {
    if (numbers_.s1_levels_ == 0) return true;
    if (std::abs(size - s1_limit_) > kSizeTolerance) return size < s1_limit_;
    Integer product = 1;
    for (std::size_t i = 0; i < numbers_.s1_levels_; ++i)
      product *= Integer(numbers_.levels_[i].prime).pow(exponents_[i]);
    return product.bits() <= numbers_.s1_bits_;
  }

  const SmoothNumbers& numbers_;
  SizeWindow window_;
  std::uint64_t skip_, left_;
  const Visit& visit_;
  Size s1_limit_ = 0;
  std::vector<Integer> products_;  // one for each level, so that nothing is allocated on the way
  std::vector<int> exponents_;
};

SmoothNumbers::SmoothNumbers(const Spec& spec)
    : s1_levels_(spec.s1.size()),
      s1_bits_(spec.s1_bits),
      s1_room_(spec.s1_bits * kOneBit),
      least_(spec.fixed.value()) {
  for (const std::uint32_t prime : spec.s1) add_level(spec, prime, false);
  for (const std::uint32_t prime : spec.primes) add_level(spec, prime, true);
  if (span_ < 0) return;
  least_size_ = size_of(least_);
  const Size room = std::max<Size>(0, spec.m_bits.high * kOneBit - least_size_) + kSizeTolerance;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    Level& level = levels_[i];
    const Size own_room = i < s1_levels_ ? std::min(room, s1_room_ + kSizeTolerance) : room;
    level.most = static_cast<int>(std::min<Size>(level.most, own_room / level.size));
    span_ = std::min(own_room, span_ + level.most * level.size);
  }
  choose_grid();
  tabulate();
  for (int exponent = 0; !levels_.empty() && exponent <= levels_.front().most; ++exponent) {
    first_powers_.push_back(exponent == 0 ? 1 : first_powers_.back() * levels_.front().prime);
  }
}

void SmoothNumbers::add_level(const Spec& spec, std::uint32_t prime, bool is_free) {
  if (span_ < 0) return;
  Level level{.prime = prime, .size = size_of(prime)};
  if (const auto bound = spec.exponents.find(prime); bound != spec.exponents.end()) {
    level.least = std::max(0, static_cast<int>(bound->second.low) - exponent_in(spec.fixed, prime) -
                                  most_in_cofactor(spec, prime, is_free));
  }
  level.most = spec.most_beyond_fixed(prime).value_or(1 << 20) - level.least;
  least_ *= Integer(prime).pow(level.least);
  if (level.most < 0 || least_.bits() > spec.m_bits.high) {
    span_ = -1;
    return;
  }
  if (!is_free) s1_room_ -= level.least * level.size;
  if (s1_room_ < -kSizeTolerance) span_ = -1;
  levels_.push_back(std::move(level));
}

// As fine as 16 MiB of tables and some 50 ms of filling them allow.
void SmoothNumbers::choose_grid() {
  std::int64_t powers = 1;
  std::vector<Size> sizes;
  for (const Level& level : levels_) {
    powers += level.most + 1;
    if (level.most > 0) sizes.push_back(level.size);
  }
  const std::int64_t points = std::clamp<std::int64_t>(
      std::min((1 << 20) / (std::ssize(levels_) + 1), 30'000'000 / powers), 128, 1 << 15);
  unit_ = std::max(span_ / points, kOneBit >> 10);
  // Each prime that a product has adds an error of at most half a point.
  std::ranges::sort(sizes);
  std::int64_t primes = 0;
  for (Size sum = 0; primes < std::ssize(sizes) && (sum += sizes[primes]) <= span_;) ++primes;
  slack_ = primes / 2 + 2;
}

void SmoothNumbers::tabulate() {
  std::vector<std::uint64_t> counts(span_ / unit_ + slack_ + 1);
  counts.front() = 1;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    Level& level = levels_[i];
    const std::vector<std::uint64_t> earlier = counts;
    level.steps.push_back(0);
    for (int exponent = 1; exponent <= level.most; ++exponent) {
      const std::int64_t step = level.steps.emplace_back((exponent * level.size + unit_ / 2) / unit_);
      for (std::int64_t point = step; point < std::ssize(counts); ++point) {
        counts[point] = std::min(kCountless, counts[point] + earlier[point - step]);
      }
    }
    if (i + 1 == s1_levels_) {
      std::fill(counts.begin() + std::min(std::ssize(counts), s1_room_ / unit_ + slack_ + 1), counts.end(),
                0);
    }
    level.before.reserve(counts.size() + 1);
    level.before.push_back(0);
    for (const std::uint64_t count : counts) level.before.push_back(level.before.back() + count);
  }
}

Range SmoothNumbers::on_grid(SizeWindow window) const {
  if (window.high < least_size_ - kSizeTolerance || window.low > least_size_ + span_ + kSizeTolerance)
    return {0, -1};
  return {(window.low - least_size_) / unit_ - slack_,
          std::min(span_, window.high - least_size_) / unit_ + slack_};
}

std::uint64_t SmoothNumbers::count_on_grid(std::size_t levels, Range points) const {
  if (levels == 0) return points.contains(0) ? 1 : 0;
  const std::vector<__uint128_t>& before = levels_[levels - 1].before;
  points = {std::max<std::int64_t>(points.low, 0), std::min(points.high, std::ssize(before) - 2)};
  if (points.empty()) return 0;
  return static_cast<std::uint64_t>(
      std::min<__uint128_t>(kCountless, before[points.high + 1] - before[points.low]));
}

std::uint64_t SmoothNumbers::count(SizeWindow window) const {
  return span_ < 0 ? 0 : count_on_grid(levels_.size(), on_grid(window));
}

std::uint64_t SmoothNumbers::count_inside(SizeWindow window) const {
  const std::uint64_t widened = count(window);
  if (widened == 0) return 0;
  const Range points = on_grid(window);
  const Size width = window.high - window.low + 2 * kSizeTolerance;
  const Size widened_width = std::max(width, (points.high - points.low + 1) * unit_);
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(widened) * width / widened_width) + 1;
}

double SmoothNumbers::estimate(Size low, Size high) const {
  if (span_ < 0 || high <= least_size_) return 0;
  const auto point_from = [&](Size size) {
    return size <= least_size_ ? 0 : (size - least_size_ - 1) / unit_ + 1;
  };
  if (unit_ < (high - low) / 4) {
    return static_cast<double>(count_on_grid(levels_.size(), {point_from(low), point_from(high) - 1}));
  }
  const Range points{point_from(low), point_from(high)};
  return static_cast<double>(count_on_grid(levels_.size(), points)) * static_cast<double>(high - low) /
         static_cast<double>((points.high - points.low + 1) * unit_);
}

// No search gets through a countless window, and with hundreds of primes none would even get past its margin.
// So it is walked without one, where the first products, those of the smallest primes, fall on the grid.
Range SmoothNumbers::points_to_walk(SizeWindow window) const {
  if (count(window) < kCountless) return on_grid(window);
  Size rest = std::max<Size>(0, window.low - least_size_);
  std::int64_t point = 0;
  for (std::size_t i = s1_levels_; i < levels_.size(); ++i) {
    const Size exponent = std::min<Size>(levels_[i].most, rest / levels_[i].size);
    rest -= exponent * levels_[i].size;
    point += levels_[i].steps[exponent];
  }
  point += rest / unit_;
  const Range points{point, point + (window.high - std::max(window.low, least_size_)) / unit_ + 1};
  return count_on_grid(levels_.size(), points) == kCountless ? points : on_grid(window);
}

void SmoothNumbers::for_each(SizeWindow window, std::uint64_t first, std::uint64_t count,
                             const Visit& visit) const {
  if (count == 0 || first >= this->count(window)) return;
  Walk(*this, window, first, count, visit)
      .descend(levels_.size(), points_to_walk(window), least_size_, least_);
}

}  // namespace zeroword
