#pragma once

#include <cstdint>

namespace zeroword {

// A base-2 logarithm in fixed point. The size of a product is the sum of the rounded sizes of its primes,
// so every engine and the planner agree exactly on which candidates lie in a window.
using Size = std::int64_t;
constexpr int kSizeFractionBits = 48;
constexpr Size kOneBit = Size{1} << kSizeFractionBits;
constexpr Size kBeyondEveryWindow = 2048 * kOneBit;

}  // namespace zeroword
