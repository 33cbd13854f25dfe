// The arithmetic of one trial, over any lane type: the multiplier that clears a window of a base, and whether
// it is smooth. README.md has the mathematics.
//
// Only correctly rounded operations occur, never a hardware reciprocal, and no lane depends on its
// neighbours. So every device computes the same bits. A change to any result here needs a new plan version.
#pragma once

#include <cstdint>

#include "host/search/portability.hpp"

namespace zeroword::sample {

constexpr int kFractionLimbs = 7;
constexpr std::uint64_t kLowHalf = 0xffffffff;

// A number in [0, 1) to 224 places, lowest limb first.
struct Fraction {
  std::uint32_t limbs[kFractionLimbs];
};

struct Rules {
  double coarse_bound;        // ends the first stage: 2^−23, or 16 times the window's bound if that is more
  double window_bound;        // 2^−width
  double most;                // multipliers stay below this, which is less than 2^64 − 2^33
  const std::uint32_t* tile;  // the limbs of the number that a multiplier must divide
  int tile_limbs;             // 0 where it need not be smooth
};

// The fractional part of a base, in digits whose products with a 24-bit number are exact.
template <class Lanes>
struct Digits {
  using Word = typename Lanes::Word;
  using Real = typename Lanes::Real;

  Real to_48, to_66, to_94, to_146;

  ZEROWORD_INLINE void set_product(const Fraction& row, Word column) {
    Word limbs[kFractionLimbs], carry{};
    ZEROWORD_UNROLL
    for (int i = 0; i < kFractionLimbs; ++i) {
      limbs[i] = Lanes::multiply_halves(column, Word{} + row.limbs[i]) + carry;
      carry = limbs[i] >> 32;
    }
    carry = Word{};
    ZEROWORD_UNROLL
    for (int i = 1; i < kFractionLimbs; ++i) {
      limbs[i] =
          Lanes::multiply_halves(column >> 32, Word{} + row.limbs[i - 1]) + (limbs[i] & kLowHalf) + carry;
      carry = limbs[i] >> 32;
    }
    const Word high = limbs[6] << 32 | (limbs[5] & kLowHalf), middle = limbs[4] << 32 | (limbs[3] & kLowHalf);
    to_48 = digit(high >> 16, 48);
    to_66 = digit((high & 0xffff) << 2 | middle >> 62, 66);
    to_94 = digit(middle << 2 >> 36, 94);
    to_146 = digit(middle << 30 >> 12 | (limbs[2] & kLowHalf) >> 14, 146);
  }

  // value·2^−place, for a value below 2^52.
  static ZEROWORD_INLINE Real digit(Word value, int place) {
    const Word offset = Word{} + (static_cast<std::uint64_t>(1023 + 52 - place) << 52);
    return Lanes::as_real(value | offset) - Lanes::as_real(offset);
  }
};

// Euclid's algorithm with nearest quotients, on the pairs (c, c·β − an integer) of one fraction β in each
// lane.
template <class Lanes>
struct Euclid {
  using Word = typename Lanes::Word;
  using Real = typename Lanes::Real;
  using Mask = typename Lanes::Mask;

  static constexpr double kRounder = 0x1.8p52;  // a sum with this keeps no fraction

  Real head[2], tail[2];  // a remainder is their sum; the head is exact
  Real coarse[2];         // the two values of c after the first stage
  Real mix[2][2];         // c is now mix[i][0]·coarse[0] + mix[i][1]·coarse[1]
  Mask active;

  static ZEROWORD_INLINE Real real(double value) { return Real{} + value; }
  static ZEROWORD_INLINE Real magnitude(Real value) {
    return Lanes::as_real(Lanes::as_word(value) & 0x7fffffffffffffffU);
  }
  static ZEROWORD_INLINE Word whole(Real value) {
    return Lanes::as_word(value + kRounder) - Lanes::as_word(real(kRounder));
  }

  // The integer nearest to a/b, where a/b may be off by 2^−12 of itself: later steps make up for that.
  // Subtracting the bits of b from a constant gives 1/b within 5.1%, and one step cubes the error.
  ZEROWORD_INLINE Real quotient(Real a, Real b) const {
    const Real rough = Lanes::as_real(0x7fde623822fc16e6U - Lanes::as_word(b));
    const Real error = Lanes::minus_product(real(1), b, rough);
    const Real reciprocal = Lanes::plus_product(rough, rough, Lanes::plus_product(error, error, error));
    return Lanes::keep(active, Lanes::plus_product(real(kRounder), a, reciprocal) - kRounder);
  }

  ZEROWORD_INLINE void start(const Digits<Lanes>& digits, Real bound) {
    head[0] = real(1);
    head[1] = digits.to_48 - Lanes::keep(digits.to_48 > 0.5, real(1));
    coarse[0] = real(0);
    coarse[1] = real(1);
    active = magnitude(head[1]) >= bound;
  }

  ZEROWORD_INLINE void coarse_step(int i, Real bound) {
    const Real times = quotient(head[i], head[1 - i]);
    head[i] = Lanes::minus_product(head[i], times, head[1 - i]);
    coarse[i] = Lanes::minus_product(coarse[i], times, coarse[1 - i]);
    active = Lanes::both(active, magnitude(head[i]) >= bound);
  }

  // Takes in the other digits. A head has units of 2^−66, and so stays exact if it is below 2^−13.
  ZEROWORD_INLINE void refine(const Digits<Lanes>& digits, Real bound) {
    constexpr double kToUnits = kRounder * 0x1p-66;
    ZEROWORD_UNROLL
    for (int i = 0; i < 2; ++i) {
      const Real carried = Lanes::plus_product(real(kToUnits), coarse[i], digits.to_94) - kToUnits;
      head[i] = Lanes::plus_product(head[i], coarse[i], digits.to_66) + carried;
      tail[i] = Lanes::plus_product(Lanes::plus_product(-carried, coarse[i], digits.to_94), coarse[i],
                                    digits.to_146);
      mix[i][i] = real(1);
      mix[i][1 - i] = real(0);
    }
    active = Lanes::both(magnitude(remainder(0)) >= bound, magnitude(remainder(1)) >= bound);
  }

  ZEROWORD_INLINE Real remainder(int i) const { return head[i] + tail[i]; }

  ZEROWORD_INLINE void fine_step(int i, Real bound) {
    const Real times = quotient(remainder(i), remainder(1 - i));
    head[i] = Lanes::minus_product(head[i], times, head[1 - i]);
    tail[i] = Lanes::minus_product(tail[i], times, tail[1 - i]);
    mix[i][0] = Lanes::minus_product(mix[i][0], times, mix[1 - i][0]);
    mix[i][1] = Lanes::minus_product(mix[i][1], times, mix[1 - i][1]);
    active = Lanes::both(active, magnitude(remainder(i)) >= bound);
  }

  // The c of the small remainder; 0 where it is too large, or fills the window with ones.
  ZEROWORD_INLINE Word multiplier(const Rules& rules) const {
    const Mask second = magnitude(remainder(1)) < rules.window_bound;
    const Real rest = second ? remainder(1) : remainder(0);
    const Real u = second ? mix[1][0] : mix[0][0], v = second ? mix[1][1] : mix[0][1];
    const Real rough = Lanes::plus_product(v * coarse[1], u, coarse[0]);
    const Word exact = whole(u) * whole(coarse[0]) + whole(v) * whole(coarse[1]);
    const Mask useful = Lanes::both(rough * rest > 0.0, magnitude(rough) < rules.most);
    return useful ? (rough < 0.0 ? Word{} - exact : exact) : Word{};
  }
};

// For each of Lanes::kChains vectors of columns, which run side by side to hide latency: the c that clears
// the window of row·column, or 0.
template <class Lanes>
ZEROWORD_INLINE void find_multipliers(const Rules& rules, const Fraction& row,
                                      const typename Lanes::Word* columns,
                                      typename Lanes::Word* multipliers) {
  constexpr int kChains = Lanes::kChains;
  constexpr int kMostRounds = 24;  // a step gains at least 1.27 bits, and a stage needs at most 41
  Digits<Lanes> digits[kChains];
  Euclid<Lanes> chains[kChains];
  const auto coarse = Euclid<Lanes>::real(rules.coarse_bound), fine = Euclid<Lanes>::real(rules.window_bound);
  ZEROWORD_UNROLL
  for (int k = 0; k < kChains; ++k) {
    digits[k].set_product(row, columns[k]);
    chains[k].start(digits[k], coarse);
  }
  ZEROWORD_UNROLL
  for (int stage = 0; stage < 2; ++stage) {
    bool busy = true;
    for (int round = 0; busy && round < kMostRounds; ++round) {
      ZEROWORD_UNROLL
      for (int step = 0; step < 2 * kChains; ++step) {
        if (stage == 0) chains[step % kChains].coarse_step(step / kChains, coarse);
        if (stage == 1) chains[step % kChains].fine_step(step / kChains, fine);
      }
      typename Lanes::Mask active = chains[0].active;
      ZEROWORD_UNROLL
      for (int k = 1; k < kChains; ++k) active = Lanes::either(active, chains[k].active);
      busy = Lanes::any(active);
    }
    ZEROWORD_UNROLL
    for (int k = 0; k < kChains; ++k) {
      if (stage == 0) chains[k].refine(digits[k], fine);
      if (stage == 1) multipliers[k] = chains[k].multiplier(rules);
    }
  }
}

// Montgomery's reduction of the whole tile modulo each odd c. It ends in 1..c, and so at c where c divides
// it.
template <class Lanes>
ZEROWORD_INLINE void reduce_tile(const Rules& rules, const typename Lanes::Word* odd,
                                 typename Lanes::Word* rests) {
  using Word = typename Lanes::Word;
  Word inverse[Lanes::kChains];  // −1/c modulo 2^32
  ZEROWORD_UNROLL
  for (int k = 0; k < Lanes::kChains; ++k) {
    inverse[k] = Word{} - ((odd[k] + odd[k] + odd[k]) ^ 2);  // right in 5 bits, and each step doubles them
    ZEROWORD_UNROLL
    for (int step = 0; step < 3; ++step)
      inverse[k] = Lanes::multiply_halves(inverse[k], Lanes::multiply_halves(inverse[k], odd[k]) + 2);
    rests[k] = rules.tile_limbs == 0 ? odd[k] : Word{};
  }
  for (int i = 0; i < rules.tile_limbs; ++i) {
    const Word limb = Word{} + rules.tile[i];
    ZEROWORD_UNROLL
    for (int k = 0; k < Lanes::kChains; ++k) {
      const Word sum = rests[k] + limb, times = Lanes::multiply_halves(sum, inverse[k]);
      const Word low = Lanes::multiply_halves(times, odd[k]) + (sum & kLowHalf);
      rests[k] = (low >> 32) + (sum >> 32) + Lanes::multiply_halves(times, odd[k] >> 32);
    }
  }
}

}  // namespace zeroword::sample
