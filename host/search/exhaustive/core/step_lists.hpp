// The steps of a plan: the short factors that lead from a root to the outer products of its shards.
#pragma once

#include "host/search/exhaustive/core/product.hpp"

namespace zeroword {

constexpr int kDigitBits = 20;
constexpr int kStepBits = 2 * kDigitBits;
constexpr int kStepsPastEnd = 8;  // the sieve may read so many entries beyond a range, and ignores them

struct Step {
  struct alignas(8) Digits {
    std::uint32_t low, high;
  } digits;
  Size size;
  std::uint32_t index;  // among all steps, by size: the shard is root · count + index

  ZEROWORD_INLINE std::uint64_t value() const {
    return std::uint64_t{digits.high} << kDigitBits | digits.low;
  }
};

// The first of first, …, end − 1 at which a condition that starts true is false; else `end`.
template <class Condition>
ZEROWORD_INLINE std::uint32_t first_failing(std::uint32_t first, std::uint32_t end, Condition holds) {
  if (first == end || !holds(first)) return first;
  if (holds(end - 1)) return end;
  for (std::uint32_t length = end - first; length > 1; length -= length / 2) {
    first += holds(first + length / 2) ? length / 2 : 0;
  }
  return first + 1;
}

// A root that has used much of the bound on S1 can take only the steps with a small share of S1. So there is
// a list for each such share, which holds the steps with that share or less, by size.
struct StepLists {
  const Step* steps;
  const std::uint32_t* starts;  // of each list, and then the end of the last
  const Size* s1_sizes;         // of each list, ascending from 0
  std::uint32_t lists;
  std::uint32_t count;  // of all steps, which the last list holds

  // The steps with an index from `first` to `end` − 1 and a share of S1 below `s1_room`, which is positive.
  ZEROWORD_INLINE StepRange range(Size s1_room, std::uint32_t first, std::uint32_t end) const {
    const std::uint32_t list = first_failing(0, lists, [&](auto i) { return s1_sizes[i] < s1_room; }) - 1;
    const auto position = [&](std::uint32_t index) {
      return first_failing(starts[list], starts[list + 1], [&](auto i) { return steps[i].index < index; });
    };
    return {position(first), position(end)};
  }
};

}  // namespace zeroword
