// One line of `calc`'s input to one packed row. docs/library.md gives the rules.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/calc/calculation.hpp"
#include "host/calc/header.hpp"
#include "host/number/integer.hpp"

namespace zeroword::calc {

// With the rows before it, this still fits a message.
inline constexpr std::size_t kLargestRow = 12 << 20;

enum class LargeOperands { kRefuse, kReduce };

class RowParser {
 public:
  RowParser(Integer p, const Calculation& calculation, LargeOperands large);

  // Appends the line's row; a blank line, a comment and a header have none. Throws InputError, and then
  // leaves the batch as it was.
  void parse(std::string_view line, Batch& batch);
  const std::optional<Header>& header() const { return header_; }

 private:
  struct Numeral {
    std::string_view text;
    std::string_view digits;
    int base = 10;
    bool is_negative = false;
  };

  Numeral take_numeral(std::string_view& rest);
  void take_unusual_digits(std::string_view& rest, bool is_quoted, Numeral& numeral);
  static Integer value_of(const Numeral& numeral);
  void split(std::string_view line);
  void refuse_digit_groups() const;
  void require_count() const;
  void put_in_order();
  void parse_signature(std::string_view line, Batch& batch) const;
  void parse_exchange(std::string_view line, Batch& batch);
  void pack_element(const Numeral& numeral, std::string& packed);
  void pack_exponent(const Numeral& numeral, std::string& packed) const;

  Integer p_;
  const Calculation& calculation_;
  LargeOperands large_;
  std::size_t bytes_;
  Integer group_order_;
  std::vector<std::uint64_t> p_words_;
  std::vector<std::uint64_t> words_;
  std::vector<Numeral> numerals_;
  std::deque<std::string> computed_;  // the digits of this line's primorials and floats
  std::optional<Header> header_;
  bool may_be_header_ = true;
};

}  // namespace zeroword::calc
