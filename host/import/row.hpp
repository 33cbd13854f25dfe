// What a file says about one prime, whatever its format, before any of it is believed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword::importing {

// A field is empty where the file has none.
struct Row {
  std::uint64_t line = 0;
  std::string p, expression;  // either gives the prime; so does x with m or factors
  std::string x, m, factors;
  std::string sign, word;
  std::string name, scheme, source;
};

using Column = std::string Row::*;

// The field that a header or a key means, whatever its case and punctuation; null for any other.
Column column_named(std::string_view title);
bool columns_give_a_prime(const std::vector<Column>& columns);

// A format, which turns lines into rows. Its errors name their line.
class RowFormat {
 public:
  virtual ~RowFormat() = default;
  virtual void add(std::string_view text, std::uint64_t line, std::vector<Row>& rows) = 0;
  // At the end of the file. Throws where that is in the middle of a row.
  virtual void finish(std::vector<Row>& rows) = 0;
};

// Throws InputError.
[[noreturn]] void refuse_line(std::uint64_t line, std::string_view cause);

}  // namespace zeroword::importing
