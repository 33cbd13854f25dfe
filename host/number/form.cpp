#include "host/number/form.hpp"

#include <fmt/core.h>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"

namespace zeroword {
namespace {

// 2^x times the factors of m that were found, times the rest.
std::string product_text(int x, const PartialFactors& m, int sign) {
  Factors known = m.factors;
  known.multiply(2, x);
  std::string text = known.text();
  if (m.rest != 1) text = known.powers().empty() ? m.rest.hex() : text + '*' + m.rest.hex();
  return text + (sign < 0 ? "-1" : "+1");
}

// Signed powers of two, each the nearest to what is left, and then a small number. Empty where that takes
// too many terms to be worth reading.
std::string sum_of_powers_text(Integer rest) {
  constexpr int most_terms = 8;
  std::string text;
  for (int term = 0; term < most_terms; ++term) {
    if (rest == 0) return text;
    const bool negative = rest < 0;
    const Integer size = negative ? -rest : rest;
    if (!text.empty()) text += negative ? '-' : '+';
    if (size.bits() <= 20) return text + size.decimal();
    const int exponent = size.bits() - (size.bit(size.bits() - 2) ? 0 : 1);
    text += fmt::format("2^{}", exponent);
    rest += negative ? power_of_two(exponent) : -power_of_two(exponent);
  }
  return {};
}

}  // namespace

std::string expression_of(int x, const Factors& m, int sign) { return product_text(x, {.factors = m}, sign); }

Form form_of(int x, const Factors& m, int sign) {
  return {.x = x, .m = m.value(), .sign = sign, .factors = m, .expression = expression_of(x, m, sign)};
}

Form form_of(const Integer& n, int sign) {
  if (n < 2) throw InputError(fmt::format("{} is below 2", excerpt_of(n.decimal())));
  const Integer neighbour = n - sign;
  Form form{.x = neighbour.trailing_zeros(), .m = neighbour >> neighbour.trailing_zeros(), .sign = sign};
  const PartialFactors found = factor_partly(form.m);
  if (found.rest == 1) form.factors = found.factors;
  form.expression = product_text(form.x, found, sign);
  if (form.factors && form.factors->smoothness().bits() <= 32) return form;
  for (const std::string& text : {n.hex(), sum_of_powers_text(n)}) {
    if (!text.empty() && text.size() < form.expression.size()) form.expression = text;
  }
  return form;
}

Form form_of(const Integer& n) {
  if (n < 2 || !n.is_odd()) return form_of(n, -1);
  const int sign = n.bit(1) ? -1 : 1;
  const bool only_other_is_smooth = (n - sign).trailing_zeros() < 16 && factor_by_trial(n + sign).rest == 1 &&
                                    factor_by_trial(n - sign).rest != 1;
  return form_of(n, only_other_is_smooth ? -sign : sign);
}

std::vector<int> zero_words(const Integer& m, int word) {
  const std::vector<std::uint64_t> words = m.limbs(word);
  std::vector<int> indices;
  for (int j = 1; j + 1 < std::ssize(words); ++j) {
    if (words[j] == 0) indices.push_back(j);
  }
  return indices;
}

}  // namespace zeroword
