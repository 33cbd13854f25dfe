// Built for aarch64: fails unless the NEON loop gives the flags of the portable one.
#include <math.h>
#include <stdio.h>

#include "host/search/sample/row_loop.hpp"

int main() {
  using namespace zeroword::sample;
  std::uint64_t state = 1;
  const auto next = [&] { return state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9 + 1; };
  const std::uint32_t tile[] = {0x4c0f7c7d, 0x0000e221};
  int total = 0;
  for (int width = 8; width <= 64; ++width) {
    const Rules rules{ldexp(1, width < 27 ? 4 - width : -23), ldexp(1, -width), ldexp(1 - 0x1p-20, width),
                      tile, width < 12 ? 2 : 0};
    Fraction row;
    for (std::uint32_t& limb : row.limbs) limb = static_cast<std::uint32_t>(next());
    std::uint64_t columns[kColumnsInRun];
    for (std::uint64_t& column : columns) column = next();
    Flag wanted[kColumnsInRun], found[kColumnsInRun];
    const int count = portable_row_loop(rules, row, columns, kColumnsInRun - width, wanted);
    bool same = neon_row_loop(rules, row, columns, kColumnsInRun - width, found) == count;
    for (int i = 0; same && i < count; ++i)
      same = found[i].column == wanted[i].column && found[i].multiplier == wanted[i].multiplier;
    if (!same) return printf("the loops differ for a window of %d bits\n", width) > 0 ? 1 : 2;
    total += count;
  }
  printf("%d flags agree\n", total);
  return total > 5000 ? 0 : 1;
}
