// Sixteen doubles, as the vectors of the instruction set that the including file is compiled for.
// ZEROWORD_HIGHWAY_TARGET is the set that the flags must have enabled.
#pragma once

#include <hwy/highway.h>

static_assert(HWY_TARGET == ZEROWORD_HIGHWAY_TARGET && HWY_NATIVE_FMA);
HWY_BEFORE_NAMESPACE();

// Each instruction set has a namespace of its own.
namespace zeroword::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Words = hn::RebindToUnsigned<Doubles>;
using Vector = hn::Vec<Doubles>;

inline constexpr std::size_t kWidth = hn::MaxLanes(Doubles());
inline constexpr std::size_t kVectors = 16 / kWidth;

// Several vectors go through each loop together, which hides the latency of their sums.
template <class Step>
HWY_INLINE void each_vector(Step step) {
#pragma GCC unroll 4
  for (std::size_t v = 0; v < kVectors; ++v) step(v);
}

HWY_INLINE Vector load(const double* limb, std::size_t v) { return hn::Load(Doubles(), limb + v * kWidth); }
HWY_INLINE void store(Vector value, double* limb, std::size_t v) {
  hn::Store(value, Doubles(), limb + v * kWidth);
}
HWY_INLINE Vector all(double value) { return hn::Set(Doubles(), value); }

// A double of up to 2^51 that is added to this is rounded to a whole number.
inline constexpr double kUnitBias = 0x1.8p52;

}  // namespace zeroword::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();
