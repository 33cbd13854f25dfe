#include "host/primality/trial_sieve.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "host/number/flint.hpp"
#include "host/number/small_primes.hpp"

namespace zeroword {
namespace {

std::uint64_t inverse_in_word(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  for (int exact_bits = 3; exact_bits < 64; exact_bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

// Granlund and Montgomery's test, "Division by invariant integers using multiplication", section 9.
struct OddDivisor {
  explicit OddDivisor(std::uint64_t prime)
      : inverse(inverse_in_word(prime)), largest_quotient(UINT64_MAX / prime) {}
  bool divides(std::uint64_t n) const { return n * inverse <= largest_quotient; }

  std::uint64_t inverse;
  std::uint64_t largest_quotient;
};

// Its residues are from 0 to `product`, both included.
struct PrimeGroup {
  std::uint64_t first = 0;
  std::uint64_t product = 1;  // below 2^63, so that a sum of two residues fits in a word
  std::uint64_t inverse = 0;  // of the product, modulo 2^64
  std::vector<OddDivisor> divisors;

  // −value/2^(64·words), by Hensel's division.
  std::uint64_t scaled_negative(std::span<const ulong> value) const {
    std::uint64_t rest = 0;
    for (const std::uint64_t word : value)
      rest = (static_cast<__uint128_t>((word - rest) * inverse) * product >> 64) + (word < rest ? 1 : 0);
    return rest;
  }

  // residue/2^count
  std::uint64_t halved(std::uint64_t residue, int count) const {
    if (count == 1) return (residue + (product & -(residue & 1))) / 2;
    for (; count > 0; count -= 64) {
      const int step = std::min(count, 64);
      const std::uint64_t multiple = -residue * inverse & UINT64_MAX >> (64 - step);
      residue = (static_cast<__uint128_t>(multiple) * product + residue) >> step;
    }
    return residue;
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
    for (PrimeGroup& group : result) group.inverse = inverse_in_word(group.product);
    return result;
  }();
  return groups;
}

// The values of m, or of x, that some survivor still has, each with its residue modulo the present group.
struct ResiduesInUse {
  explicit ResiduesInUse(std::size_t count) : residues(count), users(count), in_use(count) {
    std::iota(in_use.begin(), in_use.end(), 0);
  }
  void drop_unused() {
    std::erase_if(in_use, [&](int index) { return users[index] == 0; });
  }

  std::vector<std::uint64_t> residues;
  std::vector<int> users;
  std::vector<int> in_use;  // ascending
};

}  // namespace

void sieve_survivors(std::span<const Integer* const> values_of_m, std::vector<Survivor>& survivors, int sign) {
  if (survivors.empty()) return;
  const auto [least, most] = std::ranges::minmax(survivors, {}, &Survivor::x);
  std::size_t words = 1;
  for (const Integer* m : values_of_m) words = std::max<std::size_t>(words, fmpz_size(m->raw()));
  std::vector<ulong> limbs(words * values_of_m.size());
  for (std::size_t hit = 0; hit < values_of_m.size(); ++hit)
    fmpz_get_ui_array(&limbs[hit * words], static_cast<slong>(words), values_of_m[hit]->raw());

  ResiduesInUse of_m(values_of_m.size()), of_x(most.x - least.x + 1);
  double cycles_of_test = 0;  // on average, in the screen
  for (const auto& [hit, x] : survivors) {
    ++of_m.users[hit], ++of_x.users[x - least.x];
    const double bits = values_of_m[hit]->bits() + x;
    cycles_of_test += bits * (bits * bits / 7000 + 30) / static_cast<double>(survivors.size());
  }

  for (const PrimeGroup& group : prime_groups()) {
    of_m.drop_unused();
    of_x.drop_unused();
    // A prime ℓ spares one test in ℓ.
    const std::size_t cycles = 3 * words * of_m.in_use.size() + 8 * of_x.in_use.size() + 6 * survivors.size() + 200;
    const auto chances = static_cast<double>(survivors.size() * group.divisors.size());
    if (chances * cycles_of_test < static_cast<double>(cycles * group.first)) break;

    // Both terms of m + sign·2^−x are multiplied by −2^(−64·words).
    for (const int hit : of_m.in_use)
      of_m.residues[hit] = group.scaled_negative(std::span(limbs).subspan(hit * words, words));
    std::uint64_t term = sign < 0 ? 1 : group.product - 1;
    int reached = -least.x - 64 * static_cast<int>(words);
    for (const int offset : of_x.in_use) {
      of_x.residues[offset] = term = group.halved(term, offset - reached);
      reached = offset;
    }
    std::erase_if(survivors, [&](const Survivor& number) {
      const std::uint64_t sum = of_m.residues[number.hit] + of_x.residues[number.x - least.x];
      if (std::ranges::none_of(group.divisors, [&](const OddDivisor& prime) { return prime.divides(sum); }))
        return false;
      // A number this small could be a sieving prime itself.
      if (values_of_m[number.hit]->bits() + number.x < 18) return false;
      --of_m.users[number.hit], --of_x.users[number.x - least.x];
      return true;
    });
  }
}

std::vector<int> sieve_exponents(const Integer& m, std::vector<int> exponents, int sign) {
  std::vector<Survivor> survivors;
  survivors.reserve(exponents.size());
  for (const int x : exponents) survivors.push_back({0, x});
  sieve_survivors(std::array{&m}, survivors, sign);
  exponents.clear();
  for (const Survivor& survivor : survivors) exponents.push_back(survivor.x);
  return exponents;
}

}  // namespace zeroword
