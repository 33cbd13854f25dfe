// Powers of two modulo a different number in each SIMD lane. screen_lanes.cpp is compiled once for each
// instruction set.
#pragma once

#include <cstdint>

namespace zeroword {

constexpr int kScreenLanes = 16;
constexpr int kScreenLimbBits = 28;
// A column sums at most two products of 56 bits for each limb, and must stay below 2^64.
constexpr int kMostScreenLimbs = 126;
// With R = 2^(28·limbs) above 16·n, a value below 4·n is again below 4·n once it is squared and doubled.
constexpr int kScreenSpareBits = 4;

// Each array is [limb][lane], and each lane has its own n = neighbour + sign. A zero follows the last limb.
struct alignas(64) ScreenBatch {
  using Limbs = std::uint64_t[kMostScreenLimbs + 1][kScreenLanes];

  Limbs value;                          // in: R mod n. Out: R·2^neighbour mod n, below 4·n
  Limbs neighbour;                      // n − sign
  Limbs modulus;                        // n; read only where zero_limbs is 0
  std::uint64_t inverse[kScreenLanes];  // −1/n mod 2^28; likewise
  int limbs;
  int bits;        // of the longest neighbour
  int zero_limbs;  // so many low limbs of every neighbour are zero, and the reduction skips them
  int sign;
};

void avx2_screen_lanes(ScreenBatch& batch);
void avx512_screen_lanes(ScreenBatch& batch);

}  // namespace zeroword
