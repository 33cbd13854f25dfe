// Powers of two, and Lucas sequences, modulo a different number in each SIMD lane. screen_lanes.cpp is
// compiled once for each instruction set.
#pragma once

#include <cstdint>

namespace zeroword {

constexpr int kScreenLanes = 16;
constexpr int kMostScreenBits = 3524;
// So many bits, one limb for the multiplier and the spare bits, in limbs of 45 bits.
constexpr int kMostScreenLimbs = 80;
// With R above 16·|k·n|, a value within ±2·k·n is again within that once it is squared and doubled, or
// once it is multiplied by another and a residue is taken off.
constexpr int kScreenSpareBits = 4;

// The most products that a column may sum, with limbs of w bits. Each is about 2^(2w−2) at most, and the sum
// of their high halves must stay within ±2^(51+w). One is left over for the carries.
constexpr int most_screen_products(int limb_bits) { return (1 << (53 - limb_bits)) - 1; }

// Each array is [limb][lane], and each lane has its own n. It works modulo a multiple k·n that is −1 modulo
// a limb or more, so that a column's low limb is its own digit of Montgomery's quotient. A limb is a whole
// number within ±(2^(limb_bits−1) + 1), and R = 2^(limb_bits·limbs).
struct alignas(64) ScreenBatch {
  using Limbs = double[kMostScreenLimbs][kScreenLanes];

  // In: R·a mod n. Out: R·a^(2^bits)·2^(exponent mod 2^bits), modulo n. For Lucas, a is 2, and V_exponent
  // comes out.
  Limbs value;
  Limbs trace;    // only for Lucas: R·V_1 mod n
  Limbs reducer;  // k·n + 1
  std::uint64_t exponent[kMostScreenBits / 64 + 1][kScreenLanes];
  int limb_bits;
  int limbs;
  int zero_limbs;  // so many low limbs of every reducer are zero, at least one, and the reduction skips them
  int bits;        // of the exponents
  int zero_bits;   // so many low bits of every exponent are zero
  bool is_lucas;
};

void avx2_screen_lanes(ScreenBatch& batch);
void avx512_screen_lanes(ScreenBatch& batch);

}  // namespace zeroword
