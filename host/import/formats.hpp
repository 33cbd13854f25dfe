// The formats of a file of primes.
#pragma once

#include <memory>

#include "host/import/row.hpp"

namespace zeroword::importing {

inline constexpr std::size_t kLongestRow = 32 << 20;

// The format of the lines below this one, where it is the header of a table of primes; else null.
std::unique_ptr<RowFormat> format_below_header(std::string_view header);

// An array of objects or of numbers, or one after another as in JSON Lines.
std::unique_ptr<RowFormat> json_format();

// One prime a line, in any notation.
enum class Lines { kWhole, kLastColumn };
std::unique_ptr<RowFormat> line_format(Lines lines = Lines::kWhole);

// Whether the line holds nothing but blanks, separators and empty quotes.
inline bool is_blank_row(std::string_view text) {
  return text.find_first_not_of(" \t,;|\"\x1a") == std::string_view::npos;
}

}  // namespace zeroword::importing
