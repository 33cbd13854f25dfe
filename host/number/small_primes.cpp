#include "host/number/small_primes.hpp"

#include <algorithm>

#include "host/number/flint.hpp"

namespace zeroword {
namespace {

constexpr std::uint64_t trial_bound = 1 << 16;

}  // namespace

bool is_prime(std::uint64_t n) {
  if (n < trial_bound) return std::ranges::binary_search(trial_primes(), n);
  return n_is_prime(n) != 0;
}

std::vector<std::uint64_t> primes_between(std::uint64_t low, std::uint64_t high, std::size_t limit) {
  std::vector<std::uint64_t> primes;
  for (std::uint64_t n = low; n <= high && primes.size() < limit; ++n) {
    if (is_prime(n)) primes.push_back(n);
    if (n == UINT64_MAX) break;
  }
  return primes;
}

const std::vector<std::uint64_t>& trial_primes() {
  static const std::vector<std::uint64_t> primes = [] {
    std::vector<std::uint64_t> result;
    n_primes_t sieve;
    n_primes_init(sieve);
    for (auto prime = n_primes_next(sieve); prime < trial_bound; prime = n_primes_next(sieve)) {
      result.push_back(prime);
    }
    n_primes_clear(sieve);
    return result;
  }();
  return primes;
}

}  // namespace zeroword
