#include "host/primality/screen.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <memory>

#include "host/base/errors.hpp"
#include "host/number/flint.hpp"
#include "host/number/small_primes.hpp"
#include "host/primality/montgomery.hpp"
#include "host/primality/screen_lanes.hpp"

namespace zeroword {
namespace {

// With fewer numbers than this, a batch is slower than testing them one by one.
constexpr std::size_t kFewestInBatch = 6;
constexpr std::uint64_t kScreenLimbMask = (std::uint64_t{1} << kScreenLimbBits) - 1;

using ScreenWords = std::array<ulong, kMostScreenLimbs * kScreenLimbBits / 64 + 2>;

int screen_limbs_for(const Integer& neighbour) {
  return (neighbour.bits() + kScreenSpareBits + kScreenLimbBits - 1) / kScreenLimbBits;
}

int screen_words_for(int limbs) { return limbs * kScreenLimbBits / 64 + 2; }

void write_lane(const Integer& number, int limbs, ScreenBatch::Limbs& target, std::size_t lane) {
  ScreenWords words;
  fmpz_get_ui_array(words.data(), screen_words_for(limbs), number.raw());
  for (int limb = 0, bit = 0; limb < limbs; ++limb, bit += kScreenLimbBits) {
    const __uint128_t pair = static_cast<__uint128_t>(words[bit / 64 + 1]) << 64 | words[bit / 64];
    target[limb][lane] = static_cast<std::uint64_t>(pair >> bit % 64) & kScreenLimbMask;
  }
  target[limbs][lane] = 0;
}

Integer read_lane(const ScreenBatch& batch, std::size_t lane) {
  ScreenWords words{};
  for (int limb = 0, bit = 0; limb < batch.limbs; ++limb, bit += kScreenLimbBits) {
    const __uint128_t pair = static_cast<__uint128_t>(batch.value[limb][lane]) << bit % 64;
    words[bit / 64] |= static_cast<std::uint64_t>(pair);
    words[bit / 64 + 1] |= static_cast<std::uint64_t>(pair >> 64);
  }
  Integer number;
  fmpz_set_ui_array(number.raw(), words.data(), screen_words_for(batch.limbs));
  return number;
}

bool passes_alone(const Integer& n) {
  if (n.bits() <= 64) return is_prime(n.low_word());
  const Integer neighbour = n + 1;
  // GMP's own power is faster, unless a good part of a long reduction can be skipped.
  if (n.bits() < 512 || 3 * neighbour.trailing_zeros() < n.bits()) return Integer(2).pow_mod(n - 1, n) == 1;
  MontgomeryRing ring(n);
  MontgomeryRing::Element power = ring.element(1);
  for (int bit = neighbour.bits() - 1; bit >= 0; --bit) {
    ring.multiply(power, power, power);
    if (neighbour.bit(bit)) ring.twice(power);
  }
  return ring.value(power) == 4;
}

struct ScreenEntry {
  int limbs;
  int zeros;
  std::size_t index;
  auto operator<=>(const ScreenEntry&) const = default;
};

// The entries are in order, so the last is the longest. Lanes beyond them repeat it.
void screen_batch(void (*lanes)(ScreenBatch&), std::span<const ScreenEntry> entries,
                  std::span<const Integer> neighbours, int sign, std::vector<bool>& passed) {
  const auto batch = std::make_unique_for_overwrite<ScreenBatch>();
  batch->limbs = entries.back().limbs;
  batch->zero_limbs = std::ranges::min(entries, {}, &ScreenEntry::zeros).zeros / kScreenLimbBits;
  batch->sign = sign;
  batch->bits = 0;
  const Integer radix = power_of_two(batch->limbs * kScreenLimbBits);
  std::array<Integer, kScreenLanes> numbers, ones;
  for (std::size_t lane = 0; lane < kScreenLanes; ++lane) {
    const Integer& neighbour = neighbours[entries[std::min(lane, entries.size() - 1)].index];
    numbers[lane] = neighbour + sign;
    ones[lane] = radix % numbers[lane];
    batch->bits = std::max(batch->bits, neighbour.bits());
    write_lane(ones[lane], batch->limbs, batch->value, lane);
    write_lane(neighbour, batch->limbs, batch->neighbour, lane);
    if (batch->zero_limbs > 0) continue;
    write_lane(numbers[lane], batch->limbs, batch->modulus, lane);
    batch->inverse[lane] = -n_invmod(batch->modulus[0][lane], kScreenLimbMask + 1) & kScreenLimbMask;
  }
  lanes(*batch);
  for (std::size_t lane = 0; lane < entries.size(); ++lane) {
    const Integer difference = read_lane(*batch, lane) - (ones[lane] << (1 - sign));
    passed[entries[lane].index] = fmpz_divisible(difference.raw(), numbers[lane].raw()) != 0;
  }
}

// 3·2^x − 1 (OEIS A002235) and 3·2^x + 1 (A002253), and 2^127 − 1 as a number that has no zero limb.
void require_known_primes(const Screen& screen) {
  const auto require = [&](int sign, const std::vector<int>& exponents, bool with_mersenne) {
    std::vector<Integer> neighbours;
    std::vector<bool> expected;
    for (const int x : exponents) {
      neighbours.insert(neighbours.end(), {Integer(3) << x, Integer(3) << (x + 1)});
      expected.insert(expected.end(), {true, false});
    }
    if (with_mersenne) {
      neighbours.push_back(power_of_two(127) - 2);
      expected.push_back(true);
    }
    if (screen.passes(neighbours, sign) != expected) {
      throw Error("the SIMD primality screen fails its known-answer test on this CPU");
    }
  };
  require(-1, {64, 76, 94, 103, 143, 206, 216}, false);
  require(1, {66, 189, 201, 209, 276}, false);
  require(1, {66, 189, 201, 209, 276}, true);
}

}  // namespace

Screen::Screen(void (*lanes)(ScreenBatch&)) : lanes_(lanes) {
  if (is_simd()) require_known_primes(*this);
}

const Screen& Screen::fastest() {
  static const Screen& screen = of("cpu:avx512").is_simd() ? of("cpu:avx512") : of("cpu:avx2");
  return screen;
}

const Screen& Screen::of([[maybe_unused]] std::string_view device) {
#if defined(__x86_64__)
  if (device == "cpu:avx512" && (hwy::SupportedTargets() & HWY_AVX3) != 0) {
    static const Screen avx512(avx512_screen_lanes);
    return avx512;
  }
  if (device == "cpu:avx2" && (hwy::SupportedTargets() & HWY_AVX2) != 0) {
    static const Screen avx2(avx2_screen_lanes);
    return avx2;
  }
#endif
  static const Screen one_by_one(nullptr);
  return one_by_one;
}

std::vector<bool> Screen::passes(std::span<const Integer> neighbours, int sign,
                                 const std::stop_token& stop) const {
  std::vector<bool> passed(neighbours.size());
  const auto test_alone = [&](std::size_t index) {
    if (stop.stop_requested()) throw Interrupted();
    passed[index] = passes_alone(neighbours[index] + sign);
  };
  std::vector<ScreenEntry> entries;
  for (std::size_t index = 0; index < neighbours.size(); ++index) {
    const Integer& neighbour = neighbours[index];
    if (is_simd() && (neighbour + sign).bits() > 64 && screen_limbs_for(neighbour) <= kMostScreenLimbs) {
      entries.push_back({screen_limbs_for(neighbour), neighbour.trailing_zeros(), index});
    } else {
      test_alone(index);
    }
  }
  // A batch is as slow as its longest number, and skips only the zeros that all its numbers have.
  std::ranges::sort(entries);
  for (std::span<const ScreenEntry> rest = entries; !rest.empty();) {
    if (stop.stop_requested()) throw Interrupted();
    const auto batch = rest.last(std::min<std::size_t>(rest.size(), kScreenLanes));
    const bool is_worth_it = batch.size() >= kFewestInBatch;
    if (is_worth_it) {
      screen_batch(lanes_, batch, neighbours, sign, passed);
    } else {
      test_alone(rest.back().index);
    }
    rest = rest.first(rest.size() - (is_worth_it ? batch.size() : 1));
  }
  return passed;
}

}  // namespace zeroword
