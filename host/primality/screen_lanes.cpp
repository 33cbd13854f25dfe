// Montgomery squaring by columns, with limbs so short that no carry is needed within a column.
// ZEROWORD_LANES names the result, and ZEROWORD_HIGHWAY_TARGET is the set that the flags must have enabled.
#include "host/primality/screen_lanes.hpp"

#include <hwy/highway.h>

static_assert(HWY_TARGET == ZEROWORD_HIGHWAY_TARGET);
HWY_BEFORE_NAMESPACE();

namespace zeroword {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::ScalableTag<std::uint64_t>;
using Halves = hn::Repartition<std::uint32_t, Words>;
using Vector = hn::Vec<Words>;

constexpr std::size_t kWidth = hn::MaxLanes(Words());
constexpr std::size_t kVectors = kScreenLanes / kWidth;
constexpr std::uint64_t kLimbMask = (std::uint64_t{1} << kScreenLimbBits) - 1;

// Several vectors go through each loop together, which hides the latency of their carries.
template <class Step>
HWY_INLINE void each_vector(Step step) {
#pragma GCC unroll 4
  for (std::size_t v = 0; v < kVectors; ++v) step(v);
}

HWY_INLINE Vector load(const std::uint64_t* limb, std::size_t v) {
  return hn::Load(Words(), limb + v * kWidth);
}
HWY_INLINE void store(Vector value, std::uint64_t* limb, std::size_t v) {
  hn::Store(value, Words(), limb + v * kWidth);
}
HWY_INLINE Vector times(Vector a, Vector b) {
  return hn::MulEven(hn::BitCast(Halves(), a), hn::BitCast(Halves(), b));
}
HWY_INLINE Vector low_limb(Vector value) { return value & hn::Set(Words(), kLimbMask); }

// Two columns are summed together, which saves a quarter of the loads and half of the loops.
struct ColumnPair {
  Vector even[kVectors], odd[kVectors];

  // Adds the products of a[first], …, a[last] with those limbs of b that put them in these columns.
  HWY_INLINE void add(const ScreenBatch::Limbs& a, const ScreenBatch::Limbs& b, int column, int first,
                      int last) {
    for (int i = first; i <= last; ++i) {
      each_vector([&](std::size_t v) {
        const Vector limb = load(a[i], v);
        even[v] += times(limb, load(b[column - i], v));
        odd[v] += times(limb, load(b[column - i + 1], v));
      });
    }
  }
};

// Turns a column into a digit of the quotient or a limb of the result, and leaves its carry. Where n ≡ kSign
// modulo a limb, the digit is the column's low limb or its negative. kSign = 0 is for any odd n.
template <int kSign>
HWY_INLINE void settle(Vector* sums, int column, int limbs, ScreenBatch& batch,
                       ScreenBatch::Limbs& quotient) {
  if (column >= limbs) {
    // No later column reads this limb.
    each_vector([&](std::size_t v) { store(low_limb(sums[v]), batch.value[column - limbs], v); });
  } else {
    each_vector([&](std::size_t v) {
      const Vector digit = low_limb(kSign < 0   ? sums[v]
                                    : kSign > 0 ? hn::Zero(Words()) - sums[v]
                                                : times(sums[v], load(batch.inverse, v)));
      store(digit, quotient[column], v);
      if (kSign >= 0) sums[v] += kSign > 0 ? digit : times(digit, load(batch.modulus[0], v));
    });
  }
  each_vector([&](std::size_t v) { sums[v] = hn::ShiftRight<kScreenLimbBits>(sums[v]); });
}

template <int kSign>
HWY_INLINE void square(ScreenBatch& batch, ScreenBatch::Limbs& quotient) {
  const int limbs = batch.limbs, skipped = HWY_MAX(batch.zero_limbs, 2);
  const ScreenBatch::Limbs& modulus = kSign == 0 ? batch.modulus : batch.neighbour;
  alignas(64) std::uint64_t carries[kScreenLanes] = {};
  for (int column = 0; column < 2 * limbs; column += 2) {
    const int first = HWY_MAX(0, column - limbs + 1), middle = column / 2;
    ColumnPair sums;
    each_vector([&](std::size_t v) {
      sums.even[v] = hn::Zero(Words());
      sums.odd[v] = times(load(batch.value[middle], v), load(batch.value[middle + 1], v));
    });
    sums.add(batch.value, batch.value, column, first, middle - 1);
    each_vector([&](std::size_t v) {
      const Vector limb = load(batch.value[middle], v);
      sums.even[v] += sums.even[v] + times(limb, limb) + load(carries, v);
      sums.odd[v] += sums.odd[v];
    });
    sums.add(quotient, modulus, column, first, HWY_MIN(limbs - 1, column + 1 - skipped));
    settle<kSign>(sums.even, column, limbs, batch, quotient);
    each_vector([&](std::size_t v) { sums.odd[v] += sums.even[v]; });
    if (batch.zero_limbs < 2 && column < limbs) {
      each_vector(
          [&](std::size_t v) { sums.odd[v] += times(load(quotient[column], v), load(modulus[1], v)); });
    }
    settle<kSign>(sums.odd, column + 1, limbs, batch, quotient);
    each_vector([&](std::size_t v) { store(sums.odd[v], carries, v); });
  }
}

HWY_INLINE void double_where_set(ScreenBatch& batch, int bit) {
  Vector masks[kVectors], carries[kVectors];
  each_vector([&](std::size_t v) {
    const Vector limb = load(batch.neighbour[bit / kScreenLimbBits], v);
    carries[v] = hn::Zero(Words());
    masks[v] = carries[v] - (hn::ShiftRightSame(limb, bit % kScreenLimbBits) & hn::Set(Words(), 1));
  });
  for (int limb = 0; limb < batch.limbs; ++limb) {
    each_vector([&](std::size_t v) {
      const Vector value = load(batch.value[limb], v), sum = value + (value & masks[v]) + carries[v];
      store(low_limb(sum), batch.value[limb], v);
      carries[v] = hn::ShiftRight<kScreenLimbBits>(sum);
    });
  }
}

template <int kSign>
__attribute__((noinline, flatten)) void raise_two(ScreenBatch& batch) {
  alignas(64) ScreenBatch::Limbs quotient;
  for (int bit = batch.bits - 1; bit >= 0; --bit) {
    square<kSign>(batch, quotient);
    if (bit >= batch.zero_limbs * kScreenLimbBits) double_where_set(batch, bit);
  }
}

}  // namespace

void ZEROWORD_LANES(ScreenBatch& batch) {
  if (batch.zero_limbs == 0) return raise_two<0>(batch);
  return batch.sign < 0 ? raise_two<-1>(batch) : raise_two<1>(batch);
}

}  // namespace zeroword

HWY_AFTER_NAMESPACE();
