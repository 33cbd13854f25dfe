#include "host/number/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/range.hpp"
#include "host/number/bls.hpp"
#include "host/number/flint.hpp"
#include "host/number/notation.hpp"
#include "host/number/published.hpp"
#include "host/number/small_primes.hpp"
#include "host/number/text.hpp"

namespace zeroword {
namespace {

// A little room above the limit, so that 2^16384 − 1 can be written as that.
constexpr int max_working_bits = max_number_bits + 64;

Integer bounded(Integer value) {
  if (value.bits() > max_working_bits) refuse_large_number();
  return value;
}

bool power_is_too_large(const Integer& base, const Integer& exponent) {
  if (base.bits() <= 1) return false;
  const double base_bits = fmpz_dlog((base < 0 ? -base : base).raw()) / std::log(2.0);
  return exponent > max_working_bits ||
         base_bits * static_cast<double>(exponent.low_word()) > max_working_bits;
}

Integer bounded_power(const Integer& base, const Integer& exponent) {
  if (exponent < 0) throw InputError("a negative exponent gives no whole number");
  if (power_is_too_large(base, exponent)) refuse_large_number();
  // Only 0 and ±1 come here with a huge exponent, and for them its parity is all that counts.
  return base.pow(exponent > max_working_bits ? 2 + (exponent.is_odd() ? 1 : 0) : exponent.low_word());
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Levenshtein's, whatever the case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(c) == b[j] ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

// Up to three published names that begin with this one, or keep a part of it.
std::string names_near(std::string_view name) {
  std::multimap<std::size_t, std::string_view> by_distance;
  for (const auto table : {published_primes(), best_primes()}) {
    for (const PublishedPrime& prime : table) {
      if (name.size() < 3 || name.size() > 40) continue;
      const std::size_t distance = edit_distance(name, prime.name);
      if (5 * distance <= 3 * name.size() || prime.name.starts_with(name))
        by_distance.emplace(distance, prime.name);
    }
  }
  std::string names;
  for (const auto& [distance, near] : by_distance) {
    if (std::ranges::count(names, ',') < 2) names.append(names.empty() ? "" : ", ").append(near);
  }
  return names;
}

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : text_(text), rest_(text) {}

  Integer whole() {
    Integer value = shift();
    if (!ahead().empty()) refuse_what_follows("an operator");
    return value;
  }

 private:
  std::string_view ahead() const {
    return rest_.substr(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
  }
  std::string_view blanks() const { return rest_.substr(0, rest_.size() - ahead().size()); }
  bool next_is_one_of(std::string_view characters) const {
    return !ahead().empty() && characters.find(ahead().front()) != std::string_view::npos;
  }

  bool take(std::string_view token) {
    if (!ahead().starts_with(token)) return false;
    rest_ = ahead().substr(token.size());
    return true;
  }

  [[noreturn]] void refuse_what_follows(std::string_view expected) const {
    if (ahead().empty()) throw InputError(fmt::format("expected {} at the end", expected));
    if (next_is_one_of(",;") && expected == "an operator") refuse_number_or_list(text_);
    throw InputError(fmt::format("expected {} at '{}'", expected, excerpt_of(ahead())));
  }

  Integer shift() {
    Integer value = sum();
    while (true) {
      if (take("<<")) {
        value = bounded(value * bounded_power(2, sum()));
      } else if (take(">>")) {
        value /= bounded_power(2, sum());
      } else {
        return value;
      }
    }
  }

  Integer sum() {
    Integer value = product();
    while (next_is_one_of("+-")) value = bounded(value + product());
    return value;
  }

  Integer product() {
    Integer value = signed_power();
    while (true) {
      if (take("/")) {
        const Integer divisor = signed_power();
        if (divisor == 0) throw InputError("division by zero");
        if (value % divisor != 0) throw InputError("a division leaves a remainder");
        value /= divisor;
      } else if (take("*") || take_letter_x() || product_is_implied()) {
        value = bounded(value * signed_power());
      } else {
        return value;
      }
    }
  }

  bool take_letter_x() {
    return ahead().size() > 2 && ahead().starts_with("x ") && is_digit(ahead()[2]) && take("x");
  }

  // "2^32 3^20" and "3(2^5)" are products, but two plain numbers side by side may be anything.
  bool product_is_implied() const {
    if (ahead().empty() || (!is_word_character(ahead().front()) && ahead().front() != '(')) return false;
    const bool on_next_line = blanks().find('\n') != std::string_view::npos;
    if (!on_next_line && (!after_plain_number_ || blanks().empty())) return true;
    if (!is_digit(ahead().front()) && !on_next_line) return false;
    refuse_number_or_list(text_);
  }

  Integer signed_power() {
    bool negative = false;
    while (next_is_one_of("+-")) {
      if (!take("+") && take("-")) negative = !negative;
    }
    Integer value = operand();
    if (take("^")) {
      const Integer exponent = take("-") ? -operand() : operand();
      if (take("^")) refuse_chained_powers(value, exponent);
      value = bounded_power(value, exponent);
      after_plain_number_ = false;
    }
    return negative ? -value : value;
  }

  [[noreturn]] void refuse_chained_powers(const Integer& base, const Integer& exponent) {
    std::vector<Integer> tower{base, exponent, operand()};
    while (take("^")) tower.push_back(operand());
    std::string size_note;
    try {
      Integer value = 1;
      for (auto level = tower.rbegin(); level != tower.rend(); ++level) value = bounded_power(*level, value);
    } catch (const InputError&) {
      size_note = fmt::format(" (which would be larger than the limit of {} bits)", max_number_bits);
    }
    throw InputError(fmt::format(
        "chained powers: is this LaTeX that lost its braces, or a tower{}? Write '*' between the factors, or "
        "use brackets",
        size_note));
  }

  Integer operand() {
    Integer value = atom();
    if (!rest_.starts_with('#')) return value;
    rest_.remove_prefix(1);
    // "2^127-1#2" and "7# 3 more" are rather comments than products.
    if (!ahead().empty() && (is_word_character(ahead().front()) || next_is_one_of("#("))) {
      throw InputError(
          fmt::format("is '#{}' a comment? That needs a blank before its '#'; a primorial needs '*' after it",
                      excerpt_of(rest_)));
    }
    if (value < 0) throw InputError("a negative number has no primorial");
    if (value > max_number_bits) refuse_large_number();
    Integer product;
    fmpz_primorial(product.raw(), value.low_word());
    return bounded(std::move(product));
  }

  Integer atom() {
    for (const std::string_view pair : {"()", "{}", "[]"}) {
      if (!take(pair.substr(0, 1))) continue;
      if (++depth_ > max_expression_depth) {
        throw InputError(
            fmt::format("brackets nest deeper than the limit of {} levels", max_expression_depth));
      }
      Integer value = shift();
      if (!take(pair.substr(1))) refuse_what_follows(fmt::format("'{}'", pair.back()));
      --depth_;
      after_plain_number_ = false;
      return value;
    }
    if (ahead().empty() || !is_word_character(ahead().front())) refuse_what_follows("a number");
    rest_ = ahead();
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_word_character));
    if (rest_.substr(word.size()).starts_with('.')) refuse_rounded(rest_);
    rest_.remove_prefix(word.size());
    after_plain_number_ = true;
    return is_digit(word.front()) ? literal(word) : named(word);
  }

  [[noreturn]] static void refuse_rounded(std::string_view text) {
    throw InputError(
        fmt::format("'{}' has a decimal point or an exponent, so digits may have been lost to rounding; give "
                    "every digit, "
                    "or an expression with '*' and '^'",
                    excerpt_of(text)));
  }

  Integer literal(std::string_view word) const {
    std::string digits(word.substr(0, word.find_last_not_of("uUlL") + 1));
    std::erase(digits, '_');
    const std::size_t letter = digits.find_first_not_of("0123456789");
    if (letter != std::string::npos && (digits[letter] == 'e' || digits[letter] == 'E') &&
        digits.find_first_not_of("0123456789", letter + 1) == std::string::npos) {
      refuse_rounded({word.begin(), text_.end()});
    }
    if (!is_binary_literal(digits)) return bounded(Integer::from_text(digits));
    Integer value;
    fmpz_set_str(value.raw(), digits.substr(2).c_str(), 2);
    return bounded(std::move(value));
  }

  Integer named(std::string_view name) {
    if (name == "prod" && take("(")) return product_of_primes();
    // A name with hyphens may be part of an expression too, as in "(csidh-512+1)/4".
    const std::string_view onward(name.begin(), text_.end());
    const std::string_view hyphenated(onward.begin(), std::ranges::find_if(onward, [](char c) {
                                        return !is_word_character(c) && c != '-';
                                      }));
    for (const std::string_view written :
         {name, hyphenated.substr(0, hyphenated.find_last_not_of('-') + 1)}) {
      const PublishedPrime* prime = find_published_name(written);
      // In "2*p-256", p is a variable.
      if (prime == nullptr || name.size() == 1) continue;
      rest_ = onward.substr(written.size());
      return evaluate_expression(prime->expression);
    }
    std::string remedy;
    for (const int degree : {12, 24}) {
      if (name != fmt::format("bls{}", degree) && name != fmt::format("BLS{}", degree)) continue;
      if (next_is_one_of("(")) return bounded(make_bls_seed(degree, atom()).p());
      if (hyphenated != name) {
        remedy = fmt::format(". For another curve of this family, give a seed, as in {}(SEED)", name);
        break;
      }
      throw InputError(
          fmt::format("{0} is a family of curves: give a seed, as in {0}(SEED), or a name such as {1}", name,
                      degree == 12 ? "bls12-381" : "bls24-509"));
    }
    if (text_.find_first_of("*^") != std::string_view::npos) {
      throw InputError(
          fmt::format("unknown name '{}': this is a family of numbers, not one number; put its value in",
                      excerpt_of(name)));
    }
    const std::string near = names_near(hyphenated);
    throw InputError(fmt::format("unknown name '{}': it is neither a number nor a published prime{}{}",
                                 excerpt_of(hyphenated),
                                 near.empty() ? " such as p751" : "; the nearest names are " + near, remedy));
  }

  Integer product_of_primes() {
    const std::size_t end = rest_.find(')');
    if (end == std::string_view::npos) throw InputError("'prod(' has no closing bracket");
    Integer value = 1;
    for (const Range& range : parse_ranges(rest_.substr(0, end), "prod", {0, INT64_MAX})) {
      // Any 1,400 primes pass the limit on a number.
      const std::vector<std::uint64_t> primes = primes_between(range.low, range.high, 1400);
      if (primes.empty()) throw InputError(fmt::format("prod: there is no prime in {}", range.text()));
      for (const std::uint64_t prime : primes) value = bounded(std::move(value) * prime);
    }
    rest_.remove_prefix(end + 1);
    after_plain_number_ = false;
    return value;
  }

  std::string_view text_;
  std::string_view rest_;
  int depth_ = 0;
  bool after_plain_number_ = false;
};

}  // namespace

Integer evaluate_expression(std::string_view text) { return ExpressionParser(text).whole(); }

bool is_binary_literal(std::string_view text) {
  return text.size() > 2 && (text.starts_with("0b") || text.starts_with("0B")) &&
         text.find_first_not_of("01_", 2) == std::string_view::npos;
}

void refuse_large_number() {
  throw InputError(fmt::format("the number is larger than the size limit of {} bits", max_number_bits));
}

void refuse_number_or_list(std::string_view text) {
  throw InputError(
      fmt::format("is '{}' one number or a list? End a wrapped line with '\\', group digits with '_', and "
                  "write '*' for a "
                  "product",
                  excerpt_of(text)));
}

}  // namespace zeroword
