// Engine `sieve`: one continued fraction tests b·c for a thousand multipliers c, none above 0.33·2^w.
//
// Let β be the fraction whose leading bits are word j of the base b. Word j of b·c is zero exactly when
// frac(c·β) < 2^-w. At most one such c is primitive, and it is a denominator of the nearest-integer continued
// fraction of β: the first with |c·β mod 1| < 2^-w. So a base is flagged where that denominator could divide
// a multiplier, and the host tries its multiples exactly.
#pragma once

#include "host/search/exhaustive/core/lane_number.hpp"
#include "host/search/exhaustive/core/launch.hpp"

namespace zeroword {

// Two successive convergents of β = head + tail, where the head has 52 bits and the tail the next 12.
// Cutting β there lowers a remainder by less than 2^-33, so that of a hit stays within the limit.
//
// Every step is exact, being a fused multiply-add whose result is smaller than its terms. The first steps run
// on the head alone; they stop short at remainders of 2^-22, where the tail moves a quotient by 2^-8 at most.
// Adding the tail then rounds a remainder of at most 2^-10, which moves the last one by less than 2^-40.
template <class Lanes>
struct ContinuedFraction {
  using Limb = typename Lanes::Limb;
  using Mask = typename Lanes::Mask;
  using Real = typename Lanes::Real;
  static constexpr int kStepPairsOnHead = 4;

  Real denominator[2];
  Real remainder[2];  // denominator·β mod 1
  Real tail, limit;
  Mask open;  // the lanes with no remainder below the limit yet

  static ZEROWORD_INLINE double one_word(int word) {
    return 0x1p-32 * static_cast<double>(1U << (32 - word));
  }

  ZEROWORD_INLINE void start(Limb high, Limb middle, Mask lanes, int word) {
    limit = Lanes::real(word > 23 ? 0x1p-22 : 2 * one_word(word));
    const Real tail_digits = Lanes::one_point(Lanes::window(middle, Lanes::limb(0), 12), Lanes::limb(0));
    tail = Lanes::plus_product(Lanes::real(-0x1p-52), tail_digits, Lanes::real(0x1p-52));
    denominator[0] = Lanes::real(0);
    remainder[0] = denominator[1] = Lanes::real(1);
    // Adding a half and taking it away again brings β into [-1/2, 1/2).
    remainder[1] = Lanes::one_point(high ^ Lanes::limb(0x80000000), middle) - Lanes::real(1.5);
    open = Lanes::still_at_least(lanes, remainder[1], limit);
  }

  ZEROWORD_INLINE void add_tail(Mask lanes, int word) {
    limit = Lanes::real(0x1.04p0 * one_word(word));
    open = lanes;
    ZEROWORD_UNROLL
    for (int i = 0; i < 2; ++i) {
      remainder[i] = Lanes::plus_product(remainder[i], denominator[i], tail);
      open = Lanes::still_at_least(open, remainder[i], limit);
    }
  }

  // Replaces convergent `Older` by the next one. Where it is the newer of the two, the quotient is 0.
  template <int Older>
  ZEROWORD_INLINE void step() {
    constexpr int kNewer = 1 - Older;
    const Real quotient = Lanes::quotient(open, remainder[Older], remainder[kNewer]);
    remainder[Older] = Lanes::minus_product(remainder[Older], quotient, remainder[kNewer]);
    denominator[Older] = Lanes::minus_product(denominator[Older], quotient, denominator[kNewer]);
    open = Lanes::still_at_least(open, remainder[Older], limit);
  }

  // In the lanes that ran: whether the denominator whose remainder is below the limit divides the tile.
  ZEROWORD_INLINE Mask is_multiplier(Mask lanes, const Tile& tile) const {
    const Real c =
        Lanes::select(Lanes::still_at_least(lanes, remainder[1], limit), denominator[0], denominator[1]);
    const Real inverse = Lanes::fine_reciprocal(c);
    // Each rest is at most about c ≤ 2^33, so its product with the next factor is exact.
    Real rest = Lanes::real(1);
    ZEROWORD_UNROLL
    for (int i = 0; i < 3; ++i) {
      rest = rest * Lanes::real(tile.factors[i]);
      rest = Lanes::minus_product(rest, Lanes::nearest(rest, inverse), c);
    }
    return Lanes::both(lanes, Lanes::is_zero_real(rest));
  }
};

// A lane type may bring a continued fraction of its own.
template <class Lanes>
struct FractionOf {
  using Type = ContinuedFraction<Lanes>;
};
template <class Lanes>
  requires requires { typename Lanes::Fraction; }
struct FractionOf<Lanes> {
  using Type = typename Lanes::Fraction;
};

// Steps every fraction until all its lanes have closed.
template <class Lanes, class Fraction>
ZEROWORD_INLINE void run_fractions(Fraction (&fractions)[Lanes::kChains],
                                   const typename Lanes::Mask (&tested)[Lanes::kChains], int word) {
  if constexpr (Fraction::kStepPairsOnHead > 0) {
    ZEROWORD_UNROLL_ON_DEVICE
    for (int pair = 0; pair < Fraction::kStepPairsOnHead; ++pair) {
      ZEROWORD_UNROLL
      for (int chain = 0; chain < Lanes::kChains; ++chain) fractions[chain].template step<0>();
      ZEROWORD_UNROLL
      for (int chain = 0; chain < Lanes::kChains; ++chain) fractions[chain].template step<1>();
    }
    ZEROWORD_UNROLL
    for (int chain = 0; chain < Lanes::kChains; ++chain) fractions[chain].add_tail(tested[chain], word);
  }
  const auto any_open = [&] {
    auto open = fractions[0].open;
    ZEROWORD_UNROLL
    for (int chain = 1; chain < Lanes::kChains; ++chain) open = Lanes::either(open, fractions[chain].open);
    return Lanes::any(open);
  };
  while (any_open()) {
    ZEROWORD_UNROLL
    for (int chain = 0; chain < Lanes::kChains; ++chain) fractions[chain].template step<0>();
    if (Lanes::kChains == 1 && !any_open()) break;
    ZEROWORD_UNROLL
    for (int chain = 0; chain < Lanes::kChains; ++chain) fractions[chain].template step<1>();
  }
}

// Adds to `flagged` the live bases that may have a multiple whose word j is zero. Returns false where no
// base is long enough for this word, and so for any higher one.
template <class Lanes, int Limbs>
ZEROWORD_INLINE bool sieve_word(const Launch& launch, int word, int j,
                                const LaneNumber<Lanes, Limbs> (&bases)[Lanes::kChains],
                                const typename Lanes::Mask (&live)[Lanes::kChains],
                                typename Lanes::Mask (&flagged)[Lanes::kChains]) {
  const int top = word * (j + 1);
  // The word is an inner one only in a number of more than `top` bits.
  const Size shortest = top * kOneBit - launch.tile.largest.size - launch.margin;

  typename Lanes::Mask tested[Lanes::kChains];
  auto any_tested = Lanes::none();
  typename FractionOf<Lanes>::Type fractions[Lanes::kChains];
  ZEROWORD_UNROLL
  for (int chain = 0; chain < Lanes::kChains; ++chain) {
    const auto& base = bases[chain];
    tested[chain] = Lanes::both(live[chain], Lanes::reaches(base.size, shortest));
    any_tested = Lanes::either(any_tested, tested[chain]);
    fractions[chain].start(base.bits_from(top - 32), base.bits_from(top - 64), tested[chain], word);
  }
  if (!Lanes::any(any_tested)) return false;

  run_fractions<Lanes>(fractions, tested, word);
  ZEROWORD_UNROLL
  for (int chain = 0; chain < Lanes::kChains; ++chain) {
    flagged[chain] =
        Lanes::either(flagged[chain], fractions[chain].is_multiplier(tested[chain], launch.tile));
  }
  return true;
}

// Sieves the bases across[i]·each[k], for at most kWidth·kChains entries of `across`, and calls
// flag(origin) for those to expand. Returns how many bases lay in the window.
template <class Lanes, int Limbs, int Word, class Flag>
ZEROWORD_INLINE std::uint64_t sieve_pairs(const Launch& launch, const Product* across, int across_count,
                                          const Product* each, int each_count, Flag flag) {
  LaneNumber<Lanes, Limbs> factors[Lanes::kChains], bases[Lanes::kChains];
  for (int chain = 0; chain < Lanes::kChains; ++chain) {
    factors[chain].load(across, chain * Lanes::kWidth, across_count);
  }
  auto covered = Lanes::limb(0);
  for (const Product* other = each; other != each + each_count; ++other) {
    typename Lanes::Mask live[Lanes::kChains], flagged[Lanes::kChains];
    ZEROWORD_UNROLL_ON_DEVICE
    for (int chain = 0; chain < Lanes::kChains; ++chain) {
      const auto size = factors[chain].size + Lanes::sizes(other->size);
      live[chain] = Lanes::both(Lanes::reaches(size, launch.least_pair()), Lanes::below(size, launch.high));
      covered = Lanes::count_if(covered, live[chain]);
      flagged[chain] = Lanes::none();
      if (Lanes::kChains > 1 || Lanes::any(live[chain])) bases[chain].set_product(factors[chain], *other);
    }
    if (Lanes::kChains == 1 && !Lanes::any(live[0])) continue;

    if constexpr (Word == 32) {
      ZEROWORD_UNROLL_ON_DEVICE
      for (int j = 1; j < Limbs; ++j) {
        if (j > launch.last_word || !sieve_word<Lanes>(launch, Word, j, bases, live, flagged)) break;
      }
    } else {
      for (int j = 1; j <= launch.last_word; ++j) {
        if (!sieve_word<Lanes>(launch, launch.word, j, bases, live, flagged)) break;
      }
    }

    for (int chain = 0; chain < Lanes::kChains; ++chain) {
      for_each_lane<Lanes>(flagged[chain], chain * Lanes::kWidth,
                           [&](int lane) { flag(across[lane].origin + other->origin); });
    }
  }
  return Lanes::sum(covered);
}

}  // namespace zeroword
