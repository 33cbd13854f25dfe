#include "host/search/exhaustive/shard_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "host/base/errors.hpp"

namespace zeroword {
namespace {

constexpr int kCellBits = 11;
constexpr std::uint64_t kSaturated = std::numeric_limits<std::uint64_t>::max();

Generator make_generator(std::uint32_t prime, std::uint32_t tile, Size limit) {
  const Size size = size_of(prime);
  Generator generator{prime, 1, size, limit};
  for (; tile % prime == 0; tile /= prime) {
    generator.in_tile *= prime;
    generator.step += size;
  }
  return generator;
}

// Extends the divisors of a tile by its powers of one more prime.
void add_divisors(std::vector<Factor>& divisors, const Generator& generator) {
  if (generator.in_tile == 1) return;
  const Size size = size_of(generator.prime);
  for (std::size_t i = 0; i < divisors.size(); ++i) {
    const Factor divisor = divisors[i];
    if (divisor.value % generator.in_tile != 0) {
      divisors.push_back({divisor.value * generator.prime, divisor.size + size});
    }
  }
}

void add_step(Size& size, const Generator& generator) { size += generator.step; }

}  // namespace

void refuse_too_many_candidates(double estimate) {
  throw InputError(fmt::format(
      "this search has {}more than the limit of 2^63 for an exhaustive search: use fewer --primes, bound "
      "some with --s1, narrow --m-bits, or use --engine sample",
      estimate > 0 ? fmt::format("about {:.2g} candidates, ", estimate) : "candidates numbering "));
}

ShardSpace::ShardSpace(Spec spec, const Cut& cut)
    : spec_(std::move(spec)),
      cut_(cut),
      // Each prime factor brings half a unit of error, and more than a bit.
      margin_(spec_.m_bits.high + 1),
      low_((spec_.m_bits.low - 1) * kOneBit - margin_),
      high_(spec_.m_bits.high * kOneBit + margin_),
      fixed_size_(size_of(spec_.fixed.value())) {
  make_generators();
  const Size budget = high_ - fixed_size_;
  std::vector<Size> primes;
  primes.reserve(inner_.size());
  for (const Generator& generator : inner_) primes.push_back(size_of(generator.prime));
  inner_products_ = SizeTable(primes, budget);

  cell_shift_ = std::max<int>(0, std::bit_width(static_cast<std::uint64_t>(budget)) - kCellBits);
  cells_ = static_cast<int>(budget >> cell_shift_) + 1;
  std::vector<std::uint64_t> last_row(cells_, 1);
  completions_ = sum_over_completions(last_row);
  for (int cell = 0; cell < cells_; ++cell) last_row[cell] += candidates_with(Size{cell} << cell_shift_);
  weights_ = sum_over_completions(last_row);
  if (shards() >> 63 != 0 || weights_.front() == kSaturated) refuse_too_many_candidates(0);
}

void ShardSpace::make_generators() {
  const Size budget = high_ - fixed_size_;
  // S1 comes first, so that its bound is one on a prefix. Small primes come last, where they turn fastest.
  const Size s1_limit = std::min(budget, spec_.s1_bits * kOneBit + margin_);
  const auto add_outer = [&](std::uint32_t prime, std::uint32_t tile, Size limit) {
    outer_.push_back(make_generator(prime, tile, limit));
    most_steps_.push_back(spec_.most_beyond_fixed(prime).value_or(std::numeric_limits<int>::max()));
  };
  for (auto prime = spec_.s1.rbegin(); prime != spec_.s1.rend(); ++prime) add_outer(*prime, 1, s1_limit);
  const std::vector<std::uint32_t> unbounded = unbounded_primes(spec_);
  for (auto prime = spec_.primes.rbegin(); prime != spec_.primes.rend(); ++prime) {
    if (!std::binary_search(unbounded.begin(), unbounded.end(), *prime)) add_outer(*prime, 1, budget);
  }
  multipliers_ = {{1, 0}};
  for (int i = static_cast<int>(unbounded.size()) - 1; i >= cut_.inner_primes; --i) {
    add_outer(unbounded[i], cut_.tile, budget);
    add_divisors(multipliers_, outer_.back());
  }
  tile_divisors_ = multipliers_;
  for (int i = 0; i < cut_.inner_primes; ++i) {
    inner_.push_back(make_generator(unbounded[i], cut_.tile, budget));
    add_divisors(tile_divisors_, inner_.back());
  }
  std::sort(tile_divisors_.begin(), tile_divisors_.end(),
            [](const Factor& a, const Factor& b) { return a.value < b.value; });
}

std::vector<std::uint64_t> ShardSpace::sum_over_completions(
    const std::vector<std::uint64_t>& last_row) const {
  std::vector<std::uint64_t> table((outer_.size() + 1) * cells_);
  std::copy(last_row.begin(), last_row.end(), table.end() - cells_);
  for (std::size_t g = outer_.size(); g-- > 0;) {
    std::uint64_t* row = &table[g * cells_];
    const std::uint64_t* next = row + cells_;
    std::copy_n(next, cells_, row);
    const Size last_cell = outer_[g].limit >> cell_shift_;
    for (int steps = 1; steps <= most_steps_[g] && steps * outer_[g].step < outer_[g].limit; ++steps) {
      const Size cells = steps * outer_[g].step >> cell_shift_;
      for (Size used = 0; used + cells <= last_cell; ++used) {
        if (__builtin_add_overflow(row[used], next[used + cells], &row[used])) row[used] = kSaturated;
      }
    }
  }
  return table;
}

ShardIndex ShardSpace::index() const {
  return {outer_.data(), completions_.data(), static_cast<int>(outer_.size()), cells_, cell_shift_};
}

std::uint64_t ShardSpace::candidates_with(Size outer) const {
  std::uint64_t count = 0;
  for (const Factor& multiplier : multipliers_) {
    const Size used = fixed_size_ + outer + multiplier.size;
    count += inner_products_.count(low_ - used, high_ - used);
  }
  return count;
}

std::uint64_t ShardSpace::count_candidates(ShardRange range) const {
  std::uint64_t count = 0;
  walk(range, Size{0}, add_step, [&](std::uint64_t, Size outer) { count += candidates_with(outer); });
  return count;
}

std::uint64_t ShardSpace::weight_before(std::uint64_t shard) const {
  if (shard >= shards()) return weights_.front();
  std::uint64_t weight = 0;
  index().decode(shard, [&](int g, int steps, int used) {
    for (int earlier = 0; earlier < steps; ++earlier) {
      weight += weights_[(g + 1) * cells_ + used + (earlier * outer_[g].step >> cell_shift_)];
    }
  });
  return weight;
}

}  // namespace zeroword
