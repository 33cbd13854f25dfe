#include "host/search/exhaustive/shard_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "host/base/errors.hpp"

namespace zeroword {
namespace {

constexpr int kCellBits = 11;
constexpr double kMostTabledProducts = 1 << 21;
constexpr std::uint64_t kSaturated = std::numeric_limits<std::uint64_t>::max();

std::uint64_t scaled(std::uint64_t amount, std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<std::uint64_t>(static_cast<__uint128_t>(amount) * part / whole);
}

}  // namespace

void refuse_too_many_candidates(double estimate) {
  throw InputError(fmt::format(
      "this search has {}more than the limit of 2^63 for an exhaustive search: use fewer --primes, bound "
      "some with --s1, narrow --m-bits, or use --engine sample",
      estimate > 0 ? fmt::format("about {:.2g} candidates, ", estimate) : "candidates numbering "));
}

ShardSpace::ShardSpace(Spec spec, Cut cut)
    : spec_(std::move(spec)),
      cut_(std::move(cut)),
      steps_(cut_.step_box, spec_),
      low_((spec_.m_bits.low - 1) * kOneBit - margin_of(spec_)),
      high_(spec_.m_bits.high * kOneBit + margin_of(spec_)),
      fixed_size_(size_of(spec_.fixed.value())),
      s1_limit_(s1_limit_of(spec_)) {
  make_generators();
  make_inner_counts();
  const Size budget = high_ - fixed_size_;
  cell_shift_ = std::max<int>(0, std::bit_width(static_cast<std::uint64_t>(budget)) - kCellBits);
  cells_ = static_cast<int>(budget >> cell_shift_) + 1;
  completions_ = sum_over_completions(Cells(cells_, 1), false);
  for (Size cell = 0; cell < cells_; ++cell)
    candidates_in_shard_.push_back(candidates_with(fixed_size_ + (cell << cell_shift_)));
  weights_ = sum_over_shards_by_cell(candidates_in_shard_);
  if (completions_.front() > (kSaturated >> 1) / shards_of_root() ||
      weights_.front() >= kSaturated - shards())
    refuse_too_many_candidates(0);
}

void ShardSpace::make_generators() {
  const Size budget = high_ - fixed_size_;
  const auto add = [&](std::uint32_t prime, bool in_s1) {
    const int stride = exponent_in(cut_.step_box, prime) + 1;
    generators_.push_back({prime, stride, Integer(prime).pow(stride).low_word(), stride * size_of(prime),
                           in_s1 ? std::min(budget, s1_limit_) : budget, in_s1});
    most_times_.push_back(spec_.most_beyond_fixed(prime).value_or(std::numeric_limits<int>::max()) / stride);
  };
  // S1 comes first, so that its bound is one on a prefix. Small primes come last, where they turn fastest.
  for (auto prime = spec_.s1.rbegin(); prime != spec_.s1.rend(); ++prime) add(*prime, true);
  inner_primes_ = unbounded_primes(spec_);
  inner_primes_.resize(cut_.inner_primes);
  for (auto prime = spec_.primes.rbegin(); prime != spec_.primes.rend(); ++prime) {
    if (!std::ranges::binary_search(inner_primes_, *prime)) add(*prime, false);
  }
}

void ShardSpace::make_inner_counts() {
  const Size budget = high_ - fixed_size_;
  std::vector<Size> tabled, others;
  for (std::size_t i = 0; i < inner_primes_.size(); ++i) {
    const double products = count_products(std::span(inner_primes_).first(i + 1), free_bits(spec_));
    (products <= kMostTabledProducts ? tabled : others).push_back(size_of(inner_primes_[i]));
  }
  tabled_products_ = SizeTable(sizes_of_products(tabled, budget), budget);
  other_products_ = sizes_of_products(others, budget);
}

ShardSpace::Cells ShardSpace::sum_over_completions(const Cells& last_row, bool by_share) const {
  Cells table((generators_.size() + 1) * cells_);
  std::copy(last_row.begin(), last_row.end(), table.end() - cells_);
  for (std::size_t g = generators_.size(); g-- > 0;) {
    std::uint64_t* row = &table[g * cells_];
    Cells next(row + cells_, row + 2 * cells_);
    const Generator& generator = generators_[g];
    const Size last_cell = generator.limit >> cell_shift_;
    if (by_share && g + 1 == spec_.s1.size()) {
      for (int used = 0; used <= last_cell; ++used) next[used] = share_after(used, next[used]);
    }
    std::ranges::copy(next, row);
    for (int times = 1; times <= most_times_[g] && times * generator.size < generator.limit; ++times) {
      const Size cells = times * generator.size >> cell_shift_;
      for (Size used = 0; used + cells <= last_cell; ++used) {
        if (__builtin_add_overflow(row[used], next[used + cells], &row[used])) row[used] = kSaturated;
      }
    }
  }
  return table;
}

ShardSpace::Cells ShardSpace::sum_over_shards_by_cell(const Cells& of_shard) const {
  Cells of_root(cells_);
  for (const Step& step : steps_.all()) {
    for (int cell = 0; cell < cells_; ++cell) of_root[cell] += value_at(of_shard, cell, step);
  }
  return sum_over_completions(of_root, true);
}

std::uint64_t ShardSpace::value_at(const Cells& of_shard, int cell, const Step& step) const {
  const Size reached = cell + (step.size >> cell_shift_);
  return reached < cells_ ? of_shard[reached] : 0;
}

StepRange ShardSpace::steps_after(int s1_cells) const {
  return steps_.lists().range(std::max<Size>(1, s1_limit_ - (Size{s1_cells} << cell_shift_)), 0, kMostSteps);
}

std::uint64_t ShardSpace::share_after(int s1_cells, std::uint64_t amount) const {
  const StepRange steps = steps_after(s1_cells);
  return amount == kSaturated ? amount : scaled(amount, steps.end - steps.first, shards_of_root());
}

RootIndex ShardSpace::index() const {
  return {generators_.data(), completions_.data(), static_cast<int>(generators_.size()), cells_, cell_shift_};
}

std::uint64_t ShardSpace::candidates_with(Size outer) const {
  std::uint64_t count = 0;
  for (auto other = other_products_.begin(); other != other_products_.end() && outer + *other < high_;
       ++other)
    count += tabled_products_.count(low_ - outer - *other, high_ - outer - *other);
  return count;
}

std::uint64_t ShardSpace::count_candidates(ShardRange range) const {
  return sum_over_shards(range, high_, [&](Size outer) { return candidates_with(outer); });
}

std::uint64_t ShardSpace::lookups_to_count() const {
  Cells lookups;
  for (Size cell = 0; cell < cells_; ++cell) {
    const Size room = high_ - fixed_size_ - (cell << cell_shift_);
    lookups.push_back(std::ranges::lower_bound(other_products_, room) - other_products_.begin());
  }
  return std::max(completions_.front(), sum_over_shards_by_cell(lookups).front());
}

std::uint64_t ShardSpace::weight_before(std::uint64_t shard) const {
  if (shard >= shards()) return weights_.front() + shards();
  // The roots before this one: first those with another S1 product, and then those with the same.
  const int last_of_s1 = static_cast<int>(spec_.s1.size()) - 1;
  std::uint64_t other_s1 = 0, same_s1 = 0;
  int s1_cells = 0, cells = 0;
  const RootIndex roots = index();
  roots.decode(shard / shards_of_root(), [&](int g, int times, int used) {
    for (int earlier = 0; earlier < times; ++earlier) {
      const int reached = used + roots.cells_of(earlier * generators_[g].size);
      const std::uint64_t weight = weights_[(g + 1) * cells_ + reached];
      (g <= last_of_s1 ? other_s1 : same_s1) += g == last_of_s1 ? share_after(reached, weight) : weight;
    }
    cells = used + roots.cells_of(times * generators_[g].size);
    if (g <= last_of_s1) s1_cells = cells;
  });
  // The root's own weight is spread over the steps that it can take.
  std::uint64_t before = 0, all = 0;
  const StepRange own = steps_after(s1_cells);
  for (const Step& step : std::span(steps_.entries()).subspan(own.first, own.end - own.first)) {
    all += value_at(candidates_in_shard_, cells, step);
    if (step.index < shard % shards_of_root()) before = all;
  }
  same_s1 += scaled(weights_[generators_.size() * cells_ + cells], before, all);
  return shard + other_s1 + share_after(s1_cells, same_s1);
}

}  // namespace zeroword
