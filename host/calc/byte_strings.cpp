#include "host/calc/byte_strings.hpp"

#include <fmt/core.h>

#include <vector>

#include "host/base/errors.hpp"
#include "host/calc/digits.hpp"
#include "host/number/text.hpp"

namespace zeroword::calc {
namespace {

// Without their quotes.
std::vector<std::string_view> strings_of_line(std::string_view line) {
  std::vector<std::string_view> fields = split_at(before_comment(line), " \t,;");
  for (std::string_view& field : fields) {
    if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"'))
      field = field.substr(1, field.size() - 2);
  }
  std::erase(fields, std::string_view());
  return fields;
}

void require_byte_string(std::string_view field, std::string_view what, std::size_t bytes) {
  if (field.starts_with("0x") || field.starts_with("0X"))
    throw InputError(
        fmt::format("{} is a string of bytes as in RFC 7748, lowest first and without 0x", what));
  if (const std::size_t digits = count_digits(field, 16); digits < field.size())
    throw InputError(fmt::format("character {} of {} is no hexadecimal digit", digits + 1, what));
  if (field.size() != 2 * bytes)
    throw InputError(fmt::format("{} takes {} hexadecimal digits, not {}", what, 2 * bytes, field.size()));
}

int hex_digit_value(char digit) { return (digit & 15) + (digit > '9' ? 9 : 0); }

}  // namespace

bool read_exchange_row(std::string_view line, std::size_t bytes, std::string& packed) {
  const std::vector<std::string_view> fields = strings_of_line(line);
  if (fields.empty()) return false;
  if (fields.size() != 2)
    throw InputError(fmt::format("a line takes 2 strings, the scalar and u, not {}", fields.size()));
  require_byte_string(fields[0], "the scalar", bytes);
  require_byte_string(fields[1], "u", bytes);
  for (const std::string_view field : fields) {
    for (std::size_t i = 0; i < field.size(); i += 2)
      packed += static_cast<char>(16 * hex_digit_value(field[i]) + hex_digit_value(field[i + 1]));
  }
  return true;
}

void append_byte_string(std::string& text, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const char byte : bytes) {
    text += kDigits[static_cast<unsigned char>(byte) >> 4];
    text += kDigits[byte & 15];
  }
}

}  // namespace zeroword::calc
