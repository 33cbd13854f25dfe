// The numbers that engines multiply: products of primes, each with its size and its origin.
#pragma once

#include <cstdint>

#include "host/search/portability.hpp"

namespace zeroword {

// A base-2 logarithm in fixed point. The size of a product is the sum of the rounded sizes of its primes,
// so every engine and the planner agree exactly on which candidates lie in a window.
using Size = std::int64_t;
constexpr int kSizeFractionBits = 48;
constexpr Size kOneBit = Size{1} << kSizeFractionBits;
constexpr Size kBeyondEveryWindow = 2048 * kOneBit;

constexpr int kMaxLimbs = 32;  // of 32 bits
constexpr int kMaxInnerPrimes = 6;
constexpr int kExponentBits = 10;  // 3^1023 is far beyond the largest m

// Says how to rebuild a product exactly. The origin of a product of two is the sum of theirs.
struct Origin {
  std::uint64_t exponents;   // of the inner primes, kExponentBits each, the smallest prime lowest
  std::uint32_t shard;       // counted from the first shard of the launch
  std::uint32_t multiplier;  // an index into Workload::multipliers

  ZEROWORD_INLINE Origin operator+(const Origin& other) const {
    return {exponents + other.exponents, shard + other.shard, multiplier + other.multiplier};
  }
};

struct Product {
  Size size;
  Origin origin;
  std::uint32_t limbs[kMaxLimbs];  // the lowest ones, as many as Launch::limbs
};

ZEROWORD_INLINE void scale_limbs(Product& product, std::uint32_t factor, int limbs) {
  std::uint64_t carry = 0;
  for (int i = 0; i < limbs; ++i) {
    carry += std::uint64_t{product.limbs[i]} * factor;
    product.limbs[i] = static_cast<std::uint32_t>(carry);
    carry >>= 32;
  }
}

// A number below 2^32, with its size.
struct Factor {
  std::uint32_t value;
  Size size;
};

}  // namespace zeroword
