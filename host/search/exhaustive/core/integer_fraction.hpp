// The sieve's continued fraction without double precision, for GPUs that run it at 1/32 of their speed or
// less, and for CPUs that lack a fused multiply-add. Remainders are exact integers; only the quotients are
// estimated, in single precision, which is still 256 times finer than the sieve needs.
#pragma once

#include "host/search/exhaustive/core/launch.hpp"
#include "host/search/exhaustive/core/scalar_lanes.hpp"

namespace zeroword {

// The members are those of ContinuedFraction, for one lane.
struct IntegerFraction {
  static constexpr int kStepPairsOnHead = 0;

  std::uint32_t denominator[2];  // modulo 2^32, which holds those that matter
  std::int64_t remainder[2];     // denominator·β mod 1, in units of 2^-63
  float rounded[2];
  float limit;
  bool open;

  // Cutting β to 63 bits lowers a remainder by less than 2^-32, so that of a hit stays within the limit.
  ZEROWORD_INLINE void start(std::uint32_t high, std::uint32_t middle, bool tested, int word) {
    limit = 0x1.001p31F * static_cast<float>(1U << (32 - word));
    denominator[0] = 0;
    denominator[1] = 1;
    remainder[0] = INT64_MIN;
    rounded[0] = -0x1p63F;
    remainder[1] = static_cast<std::int64_t>(std::uint64_t{high} << 32 | middle) >> 1;
    rounded[1] = to_float(remainder[1]);
    open = tested && fabsf(rounded[1]) >= limit;
  }

  template <int Older>
  ZEROWORD_INLINE void step() {
    if (!open) return;
    constexpr int kNewer = 1 - Older;
    const std::int64_t quotient = nearest_quotient(rounded[Older], rounded[kNewer]);
    remainder[Older] = static_cast<std::int64_t>(static_cast<std::uint64_t>(remainder[Older]) -
                                                 static_cast<std::uint64_t>(quotient) * remainder[kNewer]);
    denominator[Older] -= static_cast<std::uint32_t>(quotient) * denominator[kNewer];
    rounded[Older] = to_float(remainder[Older]);
    open = fabsf(rounded[Older]) >= limit;
  }

  // By Hensel's division, which leaves 0 or c exactly where an odd c divides.
  ZEROWORD_INLINE bool is_multiplier(bool tested, const Tile& tile) const {
    const std::uint32_t signed_c = fabsf(rounded[1]) >= limit ? denominator[0] : denominator[1];
    const std::uint32_t c = signed_c >> 31 != 0 ? 0 - signed_c : signed_c;
    if (!tested || c % 2 == 0 || c > tile.largest.value) return false;
    std::uint32_t inverse = 3 * c ^ 2, rest = 0;
    for (int i = 0; i < 3; ++i) inverse *= 2 - c * inverse;
    for (const std::uint32_t limb : tile.limbs) {
      const std::uint32_t quotient = (limb - rest) * inverse;
      rest = static_cast<std::uint32_t>(std::uint64_t{quotient} * c >> 32) + (limb < rest ? 1 : 0);
    }
    return rest == 0 || rest == c;
  }

  // In two halves, since a GPU converts 64-bit integers on its FP64 units.
  static ZEROWORD_INLINE float to_float(std::int64_t value) {
    return static_cast<float>(static_cast<std::int32_t>(value >> 32)) * 0x1p32F +
           static_cast<float>(static_cast<std::uint32_t>(value));
  }

  // One that is cut short to fit 32 bits is made up two steps later.
  static ZEROWORD_INLINE std::int32_t nearest_quotient(float a, float b) {
#ifdef __CUDA_ARCH__
    return __float2int_rn(fminf(fmaxf(__fdividef(a, b), -0x1.fp30F), 0x1.fp30F));
#else
    const float quotient = a / b, size = fabsf(quotient);
    const auto whole = static_cast<std::int32_t>(size < 0x1.fp30F ? size + 0.5F : 0x1.fp30F);
    return quotient < 0 ? -whole : whole;
#endif
  }
};

struct IntegerLanes : ScalarLanes {
  using Fraction = IntegerFraction;
};

}  // namespace zeroword
