#include "host/base/range.hpp"

#include <fmt/core.h>

#include <charconv>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"

namespace zeroword {

std::string Range::text() const {
  return low == high ? std::to_string(low) : fmt::format("{}..{}", low, high);
}

std::int64_t parse_whole_number(std::string_view text, std::string_view flag, Range allowed) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument || end != text.end()) {
    throw InputError(fmt::format("{}: '{}' is not a whole number", flag, excerpt_of(text)));
  }
  if (error != std::errc() || !allowed.contains(value)) {
    throw InputError(fmt::format("{}: {} is outside the limit {}", flag, excerpt_of(text), allowed.text()));
  }
  return value;
}

Range parse_range(std::string_view text, std::string_view flag, Range allowed) {
  const std::size_t dots = text.find("..");
  const std::int64_t low = parse_whole_number(text.substr(0, dots), flag, allowed);
  if (dots == std::string_view::npos) return {low, low};
  const Range range{low, parse_whole_number(text.substr(dots + 2), flag, allowed)};
  if (range.empty()) {
    throw InputError(fmt::format("{}: the range {} is empty; put the lower end first", flag, range.text()));
  }
  return range;
}

std::vector<Range> parse_ranges(std::string_view text, std::string_view flag, Range allowed) {
  std::vector<Range> ranges;
  while (true) {
    const std::size_t comma = text.find(',');
    const std::string_view item = text.substr(0, comma);
    if (!ranges.empty() && item.starts_with('0') && item.substr(0, item.find('.')).size() == 3) {
      throw InputError(
          fmt::format("{}: ',{}' looks like a group of digits, but a comma parts the items of a list", flag,
                      excerpt_of(item)));
    }
    ranges.push_back(parse_range(item, flag, allowed));
    if (comma == std::string_view::npos) return ranges;
    text.remove_prefix(comma + 1);
  }
}

}  // namespace zeroword
