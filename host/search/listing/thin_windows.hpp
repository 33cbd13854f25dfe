// The smooth numbers in windows far thinner than the grid of SmoothNumbers, by a meeting in the middle: each
// product of the larger primes looks up, in a sorted table, those of the smaller primes that complete it.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "host/search/listing/smooth_numbers.hpp"

namespace zeroword {

// For a spec without S1 primes. Costs nothing until it is used, and is thread-safe.
class ThinWindows {
 public:
  explicit ThinWindows(const SmoothNumbers& smooth) : smooth_(smooth) {}

  // How many a window takes, however thin it is; 0 where they are too many.
  std::uint64_t lookups() const;
  // Visits one of `parts` equal shares of the numbers in these windows, and a few that lie just outside.
  void for_each(std::span<const SizeWindow> windows, std::uint64_t part, std::uint64_t parts,
                const SmoothNumbers::Visit& visit) const;

 private:
  void split() const;
  void tabulate() const;

  const SmoothNumbers& smooth_;
  mutable std::once_flag is_split_, is_tabulated_;
  mutable std::size_t inner_levels_ = 0;  // those of the table
  mutable std::uint64_t lookups_ = 0;
  mutable SizeTable sizes_;
  mutable std::vector<std::uint64_t> exponents_;  // of each size, as digits in the radixes Level::most + 1
};

}  // namespace zeroword
