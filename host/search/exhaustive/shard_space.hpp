// The shards of a spec under a cut.
//
// A candidate is fixed · outer · inner · multiplier in exactly one way:
//   inner       any product of the inner primes;
//   multiplier  a divisor of the tile that has no inner prime;
//   outer       an S1 product, times powers of the other free primes, which advance by the tile's strides.
// A shard is the candidates with one outer product. Their numbering is part of a stored plan, and so it
// may change only with the plan's version.
#pragma once

#include <vector>

#include "host/search/exhaustive/core/shard_index.hpp"
#include "host/search/exhaustive/cut.hpp"
#include "host/search/shard_range.hpp"
#include "host/search/sizes.hpp"

namespace zeroword {

class ShardSpace {
 public:
  // Throws InputError where the shards cannot be numbered in 63 bits.
  ShardSpace(Spec spec, const Cut& cut);

  const Spec& spec() const { return spec_; }
  const Cut& cut() const { return cut_; }
  std::uint64_t shards() const { return completions_.front(); }
  ShardIndex index() const;

  // The window of the sizes of candidates. It is wider than --m-bits by the rounding margin, so that it
  // loses none; the host applies the exact bounds.
  Size low() const { return low_; }
  Size high() const { return high_; }
  Size margin() const { return margin_; }
  Size fixed_size() const { return fixed_size_; }

  const std::vector<Generator>& inner_generators() const { return inner_; }
  const std::vector<Factor>& multipliers() const { return multipliers_; }
  const std::vector<Factor>& tile_divisors() const { return tile_divisors_; }  // ascending

  // Exact, and found without building any product.
  std::uint64_t count_candidates(ShardRange range) const;

  // Roughly the candidates of the shards before this one; strictly increasing.
  std::uint64_t weight_before(std::uint64_t shard) const;

  // Calls visit(shard, value) for the shards of the range, in order, leaving out those whose outer product
  // is too large. The value is `one` after step(value, generator) for each step of the outer product.
  template <class Value, class Step, class Visit>
  void walk(ShardRange range, const Value& one, Step step, Visit visit) const {
    Walker<Value, Step, Visit>{index(), range, step, visit}.descend(0, 0, 0, 0, one);
  }

 private:
  template <class Value, class Step, class Visit>
  struct Walker {
    ShardIndex index;
    ShardRange range;
    Step step;
    Visit visit;

    // The shards that agree on the generators before `from`. The first of them takes no other.
    void descend(int from, int used, Size size, std::uint64_t first, const Value& value) {
      if (first >= range.first) visit(first, value);
      const std::uint64_t end = std::min(range.end, first + index.completions_from(from, used));
      for (int g = index.count - 1; g >= from; --g) {
        std::uint64_t next = first + index.completions_from(g + 1, used);
        if (next >= end) return;
        const std::uint64_t stop = std::min(end, first + index.completions_from(g, used));
        if (stop <= range.first || stop == next) continue;
        const Generator& generator = index.generators[g];
        Value power = value;
        for (Size taken = generator.step; next < stop && size + taken < generator.limit;
             taken += generator.step) {
          step(power, generator);
          const int reached = used + index.cells_of(taken);
          const std::uint64_t after = next + index.completions_from(g + 1, reached);
          if (after > range.first) descend(g + 1, reached, size + taken, next, power);
          next = after;
        }
      }
    }
  };

  void make_generators();
  // Row g, cell u: the sum of `last_row` over the ways to go on from generator g with u cells used.
  std::vector<std::uint64_t> sum_over_completions(const std::vector<std::uint64_t>& last_row) const;
  std::uint64_t candidates_with(Size outer) const;

  Spec spec_;
  Cut cut_;
  Size margin_, low_, high_, fixed_size_;
  std::vector<Generator> inner_, outer_;
  std::vector<int> most_steps_;  // of each outer generator
  std::vector<Factor> multipliers_, tile_divisors_;
  SizeTable inner_products_;
  int cell_shift_ = 0, cells_ = 0;
  std::vector<std::uint64_t> completions_, weights_;
};

// The refusal of a search that is too large to be exhaustive.
[[noreturn]] void refuse_too_many_candidates(double estimate);

}  // namespace zeroword
