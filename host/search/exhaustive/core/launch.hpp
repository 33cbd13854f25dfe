// What an engine is told. Both engines run over the pairs of two lists of products, sorted by size: one
// list lies across the lanes (or the threads of a GPU), and each entry of the other goes to all lanes.
#pragma once

#include "host/search/exhaustive/core/product.hpp"

namespace zeroword {

enum class EngineKind { kDirect, kSieve };

constexpr int kWheels = 2;  // the digits of the odometer that one lane turns
constexpr int kLeaps = 2;

// A power of the first wheel's prime, to pass quickly over products that are too small.
struct Leap {
  Factor factor;
  int exponent;
};

// The sieve's multipliers, as its inner loop knows them: at most `largest`, and divisors of one number, which
// is given in two forms.
struct Tile {
  Factor largest;
  double factors[3];  // below 2^50, 2^19 and 2^19
  std::uint32_t limbs[3];
};

struct Launch {
  EngineKind engine;
  int word;        // bits in a word
  int last_word;   // the highest word that can lie below the top word of an m; 0 to test none
  int limbs;       // the 32-bit limbs that the inner loop reads, which hold at least those words
  int zero_words;  // how many a hit has
  Size low, high;  // a candidate's size lies in [low, high)
  Size margin;     // more than the rounding error of any size
  Tile tile;
  Factor wheels[kWheels];
  Leap leaps[kLeaps];

  // A pair can lead to a candidate only where its size is at least this, and below `high`.
  ZEROWORD_INLINE Size least_pair() const {
    return engine == EngineKind::kSieve ? low - tile.largest.size : 0;
  }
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
