#include "host/primality/trial_sieve.hpp"

#include <algorithm>

#include "host/number/flint.hpp"
#include "host/number/small_primes.hpp"

namespace zeroword {
namespace {

// Granlund and Montgomery's test, "Division by invariant integers using multiplication", section 9.
struct OddDivisor {
  explicit OddDivisor(std::uint64_t prime) : inverse(prime), largest_quotient(UINT64_MAX / prime) {
    for (int exact_bits = 3; exact_bits < 64; exact_bits *= 2) inverse *= 2 - prime * inverse;
  }
  bool divides(std::uint64_t n) const { return n * inverse <= largest_quotient; }

  std::uint64_t inverse;
  std::uint64_t largest_quotient;
};

struct PrimeGroup {
  std::uint64_t first = 0;
  std::uint64_t product = 1;  // below 2^63, so that a sum of two residues fits in a word
  std::uint64_t reciprocal = 0;
  std::vector<OddDivisor> divisors;

  std::uint64_t shift(std::uint64_t residue, int count) const {
    if (count == 1) return std::min(2 * residue, 2 * residue - product);
    const std::uint64_t factor =
        count < 64 ? std::uint64_t{1} << count : n_powmod2_ui_preinv(2, count, product, reciprocal);
    return n_mulmod2_preinv(residue, factor, product, reciprocal);
  }
};

const std::vector<PrimeGroup>& prime_groups() {
  static const std::vector<PrimeGroup> groups = [] {
    std::vector<PrimeGroup> result;
    for (const std::uint64_t prime : std::span(trial_primes()).subspan(1)) {
      if (result.empty() || result.back().product > INT64_MAX / prime) result.push_back({.first = prime});
      result.back().product *= prime;
      result.back().divisors.emplace_back(prime);
    }
    for (PrimeGroup& group : result) group.reciprocal = n_preinvert_limb(group.product);
    return result;
  }();
  return groups;
}

}  // namespace

std::vector<int> sieve_exponents(const Integer& m, std::vector<int> exponents, int sign) {
  // Numbers this small could be sieving primes themselves.
  const auto sieved_from = std::ranges::lower_bound(exponents, 18 - m.bits()) - exponents.begin();
  for (const PrimeGroup& group : prime_groups()) {
    const auto survivors = static_cast<std::uint64_t>(std::ssize(exponents) - sieved_from);
    if (survivors == 0) break;
    // A prime ℓ spares survivors/ℓ probable-prime tests, each of which costs as much as bits²/128 primes.
    const std::uint64_t bits = m.bits() + exponents.back();
    if (group.first > survivors * bits * bits / 128) break;

    std::uint64_t residue = fmpz_fdiv_ui(m.raw(), group.product);
    int reached = 0;
    auto kept = exponents.begin() + sieved_from;
    for (const int x : std::span(exponents).subspan(sieved_from)) {
      residue = group.shift(residue, x - reached);
      reached = x;
      const auto divides = [&](const OddDivisor& divisor) {
        return divisor.divides(residue + group.product + sign);
      };
      if (std::ranges::none_of(group.divisors, divides)) *kept++ = x;
    }
    exponents.erase(kept, exponents.end());
  }
  return exponents;
}

}  // namespace zeroword
