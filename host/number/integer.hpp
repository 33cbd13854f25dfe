#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword {

// A signed integer of any size: an owned FLINT fmpz. FLINT's headers define macros with common names,
// so they stay out of this one; raw() is what its functions take.
class Integer {
 public:
  Integer() = default;
  template <std::integral T>
  Integer(T value) {
    if constexpr (std::is_signed_v<T>) {
      set_signed(value);
    } else {
      set_unsigned(value);
    }
  }
  Integer(const Integer& other);
  Integer(Integer&& other) noexcept;
  Integer& operator=(Integer other) noexcept;
  ~Integer();

  // Decimal digits, or hexadecimal ones after "0x". What users write goes through notation.hpp instead.
  static Integer from_text(std::string_view text);
  // The sum of limbs[i]·2^(width·i). A limb may exceed the width.
  static Integer from_limbs(std::span<const std::uint64_t> limbs, int width);

  std::string decimal() const;
  std::string hex() const;  // "0x…"
  // The lowest `count` limbs of `width` ≤ 64 bits, lowest first, of a value that is not negative.
  std::vector<std::uint64_t> limbs(int width, int count) const;
  std::vector<std::uint64_t> limbs(int width) const { return limbs(width, (bits() + width - 1) / width); }
  std::uint64_t low_word() const;  // the value modulo 2^64

  int bits() const;            // of the magnitude; 0 for 0
  int trailing_zeros() const;  // 0 for 0
  bool bit(int index) const;
  bool is_odd() const { return bit(0); }

  Integer pow(std::uint64_t exponent) const;
  Integer pow_mod(const Integer& exponent, const Integer& modulus) const;
  Integer inverse_mod(const Integer& modulus) const;  // throws Error where there is none

  // Division and right shifts round down, so a remainder has the sign of the divisor.
  Integer& operator+=(const Integer& other);
  Integer& operator-=(const Integer& other);
  Integer& operator*=(const Integer& other);
  Integer& operator/=(const Integer& other);
  Integer& operator%=(const Integer& other);
  Integer& operator<<=(int shift);
  Integer& operator>>=(int shift);
  friend Integer operator+(Integer a, const Integer& b) { return std::move(a += b); }
  friend Integer operator-(Integer a, const Integer& b) { return std::move(a -= b); }
  friend Integer operator*(Integer a, const Integer& b) { return std::move(a *= b); }
  friend Integer operator/(Integer a, const Integer& b) { return std::move(a /= b); }
  friend Integer operator%(Integer a, const Integer& b) { return std::move(a %= b); }
  friend Integer operator<<(Integer a, int shift) { return std::move(a <<= shift); }
  friend Integer operator>>(Integer a, int shift) { return std::move(a >>= shift); }
  friend Integer operator-(const Integer& a) { return Integer() - a; }
  bool operator==(const Integer& other) const;
  std::strong_ordering operator<=>(const Integer& other) const;

  long* raw() { return &value_; }
  const long* raw() const { return &value_; }

 private:
  void set_signed(std::int64_t value);
  void set_unsigned(std::uint64_t value);

  long value_ = 0;
};

inline Integer power_of_two(int exponent) { return Integer(1) << exponent; }

std::ostream& operator<<(std::ostream& stream, const Integer& value);

}  // namespace zeroword
