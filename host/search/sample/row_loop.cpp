// Compiled once for each instruction set: ZEROWORD_LOOP names the result.
#include "host/search/sample/row_loop.hpp"

#include <string.h>

#ifdef ZEROWORD_VECTORS
#include "host/search/sample/vector_lanes.hpp"
#else
#include "host/search/sample/one_lane.hpp"
#endif

namespace zeroword::sample {
namespace {

#ifdef ZEROWORD_VECTORS
struct ThisFile;
using Lanes = VectorLanes<ThisFile>;
#else
using Lanes = OneLane;
#endif

constexpr int kBlock = Lanes::kWidth * Lanes::kChains;

}  // namespace

int ZEROWORD_LOOP(const Rules& rules, const Fraction& row, const std::uint64_t* columns, int count,
                  Flag* flags) {
  Lanes::Word in[Lanes::kChains], out[Lanes::kChains];
  std::uint64_t block[kBlock], odd[kColumnsInRun + kBlock];
  std::uint32_t origins[kColumnsInRun + 1];

  // A third of the bases have an odd multiplier. They are packed, so that no lane idles in the second loop.
  int kept = 0;
  for (int first = 0; first < count; first += kBlock) {
    const int used = count - first < kBlock ? count - first : kBlock;
    if (used == kBlock) {
      memcpy(in, columns + first, sizeof in);
    } else {
      memset(in, 0, sizeof in);
      memcpy(in, columns + first, used * sizeof *columns);
    }
    find_multipliers<Lanes>(rules, row, in, out);
    memcpy(block, out, sizeof block);
    for (int i = 0; i < used; ++i) {
      odd[kept] = block[i];
      origins[kept] = first + i;
      kept += static_cast<int>(block[i] & 1);
    }
  }
  memset(odd + kept, 0, sizeof block);

  int flagged = 0;
  for (int first = 0; first < kept; first += kBlock) {
    memcpy(in, odd + first, sizeof in);
    reduce_tile<Lanes>(rules, in, out);
    memcpy(block, out, sizeof block);
    for (int i = 0; i < kBlock && first + i < kept; ++i) {
      if (block[i] == odd[first + i]) flags[flagged++] = {0, origins[first + i], block[i]};
    }
  }
  return flagged;
}

}  // namespace zeroword::sample
