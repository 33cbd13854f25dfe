#include "host/number/floats.hpp"

#include <charconv>

#include "host/number/text.hpp"

namespace zeroword {

std::string without_float_form(std::string_view text) {
  const std::size_t point = text.find_first_of("+-") == 0 ? 2 : 1;
  const std::size_t letter = text.find_first_of("eE");
  if (letter == std::string_view::npos || letter < point || text.find_first_of("0123456789") != point - 1 ||
      (letter > point && text[point] != '.' && text[point] != ','))
    return std::string(without_zero_fraction(text));
  const std::string_view fraction = letter > point ? text.substr(point + 1, letter - point - 1) : "";
  const std::string_view power = text.substr(letter + (text.substr(letter + 1).starts_with('+') ? 2 : 1));
  std::size_t exponent = 0;
  const auto [end, error] = std::from_chars(power.data(), power.data() + power.size(), exponent);
  const bool is_exact = error == std::errc() && end == power.data() + power.size() && exponent < 15 &&
                        exponent <= fraction.size() &&
                        fraction.find_first_not_of("0123456789") == std::string_view::npos &&
                        fraction.find_first_not_of('0', exponent) == std::string_view::npos;
  return is_exact ? std::string(text.substr(0, point)).append(fraction.substr(0, exponent))
                  : std::string(text);
}

}  // namespace zeroword
