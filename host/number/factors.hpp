// Factored integers, and factoring with a bounded effort.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/number/integer.hpp"

namespace zeroword {

struct PrimePower {
  Integer prime;
  int exponent = 0;
  bool operator==(const PrimePower&) const = default;
};

// A positive integer as its prime powers, ascending, each with a positive exponent. Empty for 1.
class Factors {
 public:
  // The inverse of text().
  static Factors from_text(std::string_view text);

  // Multiplies by prime^exponent. An exponent of 0 changes nothing.
  void multiply(const Integer& prime, int exponent);

  const std::vector<PrimePower>& powers() const { return powers_; }
  Integer value() const;
  std::string text() const;    // "3^154*5^5*43"; "1" for 1
  Integer smoothness() const;  // the largest prime; 1 for 1
  Integer cost() const;        // Σ e·ℓ
  bool operator==(const Factors&) const = default;

 private:
  std::vector<PrimePower> powers_;
};

// n = factors.value() · rest, where `rest` is 1 or has resisted. Primes above 2^64 are probable primes.
struct PartialFactors {
  Factors factors;
  Integer rest = 1;
};

// Takes the primes below 2^16 out of n ≥ 1. Microseconds.
PartialFactors factor_by_trial(const Integer& n);

// Trial division, roots and Pollard's rho, with an effort that depends on n alone, so that every machine
// gives the same answer.
PartialFactors factor_partly(const Integer& n);

// The whole factorisation of n ≥ 1, where a bounded effort (well under a second) finds it.
std::optional<Factors> factor_quickly(const Integer& n);

}  // namespace zeroword
