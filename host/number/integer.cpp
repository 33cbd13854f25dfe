#include "host/number/integer.hpp"

#include <fmt/core.h>

#include <cstring>
#include <ostream>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/number/flint.hpp"
#include "host/number/flint_scope.hpp"

namespace zeroword {
namespace {

static_assert(std::is_same_v<fmpz, long> && sizeof(mp_limb_t) == 8, "zeroword needs a 64-bit FLINT");

std::string digits_in_base(const fmpz* value, int base) {
  std::string text(fmpz_sizeinbase(value, base) + 2, '\0');
  fmpz_get_str(text.data(), base, value);
  text.resize(std::strlen(text.c_str()));
  return text;
}

// FLINT aborts the process on a division by zero.
const fmpz* as_divisor(const Integer& value) {
  if (fmpz_is_zero(value.raw())) throw Error("division by zero");
  return value.raw();
}

}  // namespace

Integer::Integer(const Integer& other) { fmpz_set(raw(), other.raw()); }
Integer::Integer(Integer&& other) noexcept : value_(std::exchange(other.value_, 0)) {}
Integer::~Integer() { fmpz_clear(raw()); }

Integer& Integer::operator=(Integer other) noexcept {
  std::swap(value_, other.value_);
  return *this;
}

void Integer::set_signed(std::int64_t value) { fmpz_set_si(raw(), value); }
void Integer::set_unsigned(std::uint64_t value) { fmpz_set_ui(raw(), value); }

Integer Integer::from_text(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::string_view magnitude = text.substr(negative ? 1 : 0);
  const bool is_hex = magnitude.starts_with("0x") || magnitude.starts_with("0X");
  const std::string digits(magnitude.substr(is_hex ? 2 : 0));
  if (digits.empty() ||
      digits.find_first_not_of(is_hex ? "0123456789abcdefABCDEF" : "0123456789") != std::string::npos) {
    throw InputError(fmt::format("'{}' is not a decimal or 0x number", excerpt_of(text)));
  }
  Integer result;
  fmpz_set_str(result.raw(), digits.c_str(), is_hex ? 16 : 10);
  return negative ? -result : result;
}

Integer Integer::from_limbs(std::span<const std::uint64_t> limbs, int width) {
  Integer result;
  for (auto limb = limbs.rbegin(); limb != limbs.rend(); ++limb) {
    result <<= width;
    fmpz_add_ui(result.raw(), result.raw(), *limb);
  }
  return result;
}

std::string Integer::decimal() const { return digits_in_base(raw(), 10); }

std::string Integer::hex() const {
  std::string text = digits_in_base(raw(), 16);
  return text.insert(text.starts_with('-') ? 1 : 0, "0x");
}

std::vector<std::uint64_t> Integer::limbs(int width, int count) const {
  if (fmpz_sgn(raw()) < 0) throw Error("a negative number has no limbs");
  std::vector<mp_limb_t> words(std::max(bits(), width * count) / 64 + 2);
  fmpz_get_ui_array(words.data(), static_cast<slong>(words.size()), raw());
  std::vector<std::uint64_t> result(count);
  for (int i = 0; i < count; ++i) {
    const int word = i * width / 64, shift = i * width % 64;
    const std::uint64_t window = words[word] >> shift | (shift != 0 ? words[word + 1] << (64 - shift) : 0);
    result[i] = window & ~std::uint64_t{0} >> (64 - width);
  }
  return result;
}

std::uint64_t Integer::low_word() const {
  Integer low;
  fmpz_fdiv_r_2exp(low.raw(), raw(), 64);
  return fmpz_get_ui(low.raw());
}

int Integer::bits() const { return static_cast<int>(fmpz_bits(raw())); }
int Integer::trailing_zeros() const { return static_cast<int>(fmpz_val2(raw())); }
bool Integer::bit(int index) const { return fmpz_tstbit(raw(), index) != 0; }

Integer Integer::pow(std::uint64_t exponent) const {
  Integer result;
  fmpz_pow_ui(result.raw(), raw(), exponent);
  return result;
}

Integer Integer::pow_mod(const Integer& exponent, const Integer& modulus) const {
  Integer result;
  fmpz_powm(result.raw(), raw(), exponent.raw(), as_divisor(modulus));
  return result;
}

Integer Integer::inverse_mod(const Integer& modulus) const {
  Integer result;
  if (fmpz_invmod(result.raw(), raw(), as_divisor(modulus)) == 0) {
    throw Error(fmt::format("{} has no inverse modulo {}", hex(), modulus.hex()));
  }
  return result;
}

Integer& Integer::operator+=(const Integer& other) {
  fmpz_add(raw(), raw(), other.raw());
  return *this;
}

Integer& Integer::operator-=(const Integer& other) {
  fmpz_sub(raw(), raw(), other.raw());
  return *this;
}

Integer& Integer::operator*=(const Integer& other) {
  fmpz_mul(raw(), raw(), other.raw());
  return *this;
}

Integer& Integer::operator/=(const Integer& other) {
  fmpz_fdiv_q(raw(), raw(), as_divisor(other));
  return *this;
}

Integer& Integer::operator%=(const Integer& other) {
  fmpz_fdiv_r(raw(), raw(), as_divisor(other));
  return *this;
}

Integer& Integer::operator<<=(int shift) {
  fmpz_mul_2exp(raw(), raw(), shift);
  return *this;
}

Integer& Integer::operator>>=(int shift) {
  fmpz_fdiv_q_2exp(raw(), raw(), shift);
  return *this;
}

bool Integer::operator==(const Integer& other) const { return fmpz_equal(raw(), other.raw()) != 0; }

std::strong_ordering Integer::operator<=>(const Integer& other) const {
  return fmpz_cmp(raw(), other.raw()) <=> 0;
}

std::ostream& operator<<(std::ostream& stream, const Integer& value) { return stream << value.hex(); }

FlintScope::~FlintScope() { flint_cleanup(); }

}  // namespace zeroword
