// ZEROWORD_SIEVE names the result.
#include "host/primality/sieve_lanes.hpp"

#include "host/primality/lanes.hpp"

HWY_BEFORE_NAMESPACE();

namespace zeroword {
namespace {

using namespace HWY_NAMESPACE;
static_assert(kSieveLanes == kVectors * kWidth);

struct LanePrimes {
  explicit LanePrimes(const double* first) {
    each_vector([&](std::size_t v) {
      primes[v] = hn::LoadU(Doubles(), first + v * kWidth);
      inverses[v] = all(1) / primes[v];
    });
  }
  // Exactly congruent, and within ±(ℓ/2 + 2) for a value below 2^53.
  HWY_INLINE Vector reduced(Vector value, std::size_t v) const {
    return hn::NegMulAdd(hn::MulAdd(value, inverses[v], all(kUnitBias)) - all(kUnitBias), primes[v], value);
  }

  Vector primes[kVectors], inverses[kVectors];
};

HWY_NOINLINE void note_divisors(const double* residues, const double* primes, int sign,
                                std::uint32_t* window) {
  for (int lane = 0; lane < kSieveLanes; ++lane) {
    const auto power = static_cast<std::int64_t>(residues[lane]) * -sign;
    if (power > 0 && power < 1 << kSieveWindow && (power & (power - 1)) == 0)
      window[kSieveWindow - 1 - __builtin_ctzll(power)] = static_cast<std::uint32_t>(primes[lane]);
  }
}

HWY_INLINE void sieve_by(const SieveTask& task, const double* primes) {
  const LanePrimes lanes(primes);
  alignas(64) double weights[kMostSieveLimbs][kSieveLanes];  // of the limbs
  each_vector([&](std::size_t v) { store(all(1), weights[0], v); });
  for (int i = 1; i < task.most_limbs; ++i) {
    each_vector([&](std::size_t v) {
      store(lanes.reduced(load(weights[i - 1], v) * all(1 << kSieveLimbBits), v), weights[i], v);
    });
  }

  const double* limb = task.limbs;
  std::uint32_t* window = task.divisors;
  for (const SieveRow* row = task.rows; row != task.rows + task.row_count; ++row) {
    Vector sums[kVectors];
    each_vector([&](std::size_t v) { sums[v] = all(0); });
    for (int i = row->zero_limbs; i < row->zero_limbs + row->limbs; ++i, ++limb)
      each_vector([&](std::size_t v) { sums[v] = hn::MulAdd(all(*limb), load(weights[i], v), sums[v]); });
    for (int left = row->windows; left > 0; --left, window += kSieveWindow) {
      alignas(64) double residues[kSieveLanes];
      auto is_power = hn::FirstN(Words(), 0);
      each_vector([&](std::size_t v) {
        const Vector residue = lanes.reduced(sums[v], v);
        is_power = hn::Or(is_power, hn::ShiftLeft<12>(hn::BitCast(Words(), residue)) == hn::Zero(Words()));
        store(residue, residues, v);
        sums[v] = residue * all(1 << kSieveWindow);
      });
      if (HWY_UNLIKELY(!hn::AllFalse(Words(), is_power))) note_divisors(residues, primes, task.sign, window);
    }
  }
}

}  // namespace

__attribute__((flatten)) void ZEROWORD_SIEVE(const SieveTask& task) {
  for (std::size_t first = 0; first < task.prime_count; first += kSieveLanes)
    sieve_by(task, task.primes + first);
}

}  // namespace zeroword

HWY_AFTER_NAMESPACE();
