// The larger primes of the trial sieve, one in each SIMD lane. sieve_lanes.cpp is compiled once for each
// instruction set.
//
// Let r = 2^t·m mod ℓ. Then ℓ divides 2^(t−j)·m ± 1 just where r ≡ ∓2^j, and a double is a power of two just
// where its fraction is zero. So one comparison deals with a window of several x.
#pragma once

#include <cstddef>
#include <cstdint>

namespace zeroword {

constexpr int kSieveLanes = 16;
constexpr int kSieveWindow = 11;
// Residues are within about ±ℓ/2, which must hold 2^j for every j of a window.
constexpr std::uint64_t kLeastLanePrime = 1 << (kSieveWindow + 1);
// The sum of so many products of a limb and a residue is below 2^53.
constexpr std::uint64_t kLanePrimeBound = 1 << 19;
constexpr int kSieveLimbBits = 28;
constexpr int kMostSieveLimbs = 127;

// Consecutive windows of x for one m. Its limbs are those of 2^t·m, for the greatest t of the first window.
struct SieveRow {
  int zero_limbs;
  int limbs;  // above those
  int windows;
};

struct SieveTask {
  const SieveRow* rows;
  std::size_t row_count;
  const double* limbs;  // of each row in turn
  int most_limbs;       // of any row, with its zero limbs
  const double* primes;
  std::size_t prime_count;  // a multiple of kSieveLanes
  int sign;
  std::uint32_t* divisors;  // out: for each x of each window in turn, a prime that divides; else left alone
};

void avx2_sieve_lanes(const SieveTask& task);
void avx512_sieve_lanes(const SieveTask& task);

}  // namespace zeroword
