#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword {

// The whole numbers from `low` to `high`, both included.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool contains(std::int64_t value) const { return low <= value && value <= high; }
  bool empty() const { return high < low; }
  // "A..B", or "A" where both ends agree.
  std::string text() const;
  auto operator<=>(const Range&) const = default;
};

// Each parser accepts values within `allowed`, and throws an InputError that names `flag`.
std::int64_t parse_whole_number(std::string_view text, std::string_view flag, Range allowed);
// "A..B" or "A".
Range parse_range(std::string_view text, std::string_view flag, Range allowed);
// Ranges separated by commas, in the order written.
std::vector<Range> parse_ranges(std::string_view text, std::string_view flag, Range allowed);

}  // namespace zeroword
