// What an engine is told. Both engines run over the pairs of two lists of products, sorted by size: one
// list lies across the lanes (or the threads of a GPU), and each entry of the other goes to all lanes.
#pragma once

#include "host/search/exhaustive/core/step_lists.hpp"

namespace zeroword {

enum class EngineKind { kDirect, kSieve };

constexpr int kWheels = 2;  // the digits of the odometer that one lane turns
constexpr int kLeaps = 2;

// A power of the first wheel's prime, to pass quickly over products that are too small.
struct Leap {
  Factor factor;
  int exponent;
};

// Multiplying by the inverse of an odd q modulo 2^64 divides exactly the multiples of q, and so sends them,
// and no other number, to `most` or less.
struct ExactDivisor {
  std::uint64_t inverse = 1, most = 0;

  ZEROWORD_INLINE bool divides(std::uint64_t number) const { return number * inverse <= most; }
};

// The tile T, as the sieve's inner loop knows it.
struct TileTest {
  struct Power {
    ExactDivisor divisor;  // the prime
    std::uint32_t prime;
    int exponent;
  };

  std::uint64_t value;
  std::uint32_t reach;  // the largest divisor in use, below 2^(word − 1)
  Power powers[kMaxInnerPrimes];
  // A number that none of the probes divides has a greatest common divisor with T of at most `unprobed`.
  ExactDivisor probes[kMaxInnerPrimes];
  std::uint64_t unprobed;
};

struct Launch {
  EngineKind engine;
  int word;        // bits in a word
  int last_word;   // the highest word that can lie below the top word of an m; 0 to test none
  int limbs;       // the 32-bit limbs that the inner loop reads, which hold at least those words
  int zero_words;  // how many a hit has
  // The sizes of what the engine covers lie in [low, high): candidates, or the sieve's bases.
  Size low, high;
  Size least_pair;  // a smaller pair leads to none of them
  Size margin;      // more than the rounding error of any size
  Factor wheels[kWheels];
  Leap leaps[kLeaps];
  TileTest tile;
  const Step* steps;
};

// The inner loops are compiled for these numbers of limbs: finely graded for 32-bit words, where speed
// matters most, and coarsely for the other word sizes, which they read as `Word` = 0.
ZEROWORD_INLINE int compiled_limbs(int word, int needed) {
  if (needed <= 8) return 8;
  if (word == 32 && needed <= 14) return needed <= 12 ? 12 : 14;
  if (needed <= 16) return 16;
  return word == 32 && needed <= 24 ? 24 : kMaxLimbs;
}

template <EngineKind Engine, int Limbs, int Word>
struct Shape {
  static constexpr EngineKind kEngine = Engine;
  static constexpr int kLimbs = Limbs;
  static constexpr int kWord = Word;
};

template <EngineKind Engine, class Run>
inline __attribute__((always_inline)) auto with_engine_shape(const Launch& launch, Run run) {
  if (launch.word != 32) {
    if (launch.limbs == 8) return run(Shape<Engine, 8, 0>{});
    return launch.limbs == 16 ? run(Shape<Engine, 16, 0>{}) : run(Shape<Engine, kMaxLimbs, 0>{});
  }
  if (launch.limbs == 8) return run(Shape<Engine, 8, 32>{});
  if (launch.limbs == 12) return run(Shape<Engine, 12, 32>{});
  if (launch.limbs == 14) return run(Shape<Engine, 14, 32>{});
  if (launch.limbs == 16) return run(Shape<Engine, 16, 32>{});
  return launch.limbs == 24 ? run(Shape<Engine, 24, 32>{}) : run(Shape<Engine, kMaxLimbs, 32>{});
}

// Calls run(Shape<…>{}) with the shape of this launch.
template <class Run>
inline __attribute__((always_inline)) auto with_shape(const Launch& launch, Run run) {
  return launch.engine == EngineKind::kSieve ? with_engine_shape<EngineKind::kSieve>(launch, run)
                                             : with_engine_shape<EngineKind::kDirect>(launch, run);
}

}  // namespace zeroword
