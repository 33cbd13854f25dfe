// The inner loop as the CPU calls it: row_loop.cpp is compiled once for each instruction set.
#pragma once

#include "host/search/sample/words.hpp"

namespace zeroword::sample {

// The base row·column has a multiplier that meets the rules.
struct Flag {
  std::uint32_t row, column;
  std::uint64_t multiplier;
};

constexpr int kColumnsInRun = 512;

// Tries a row with at most kColumnsInRun columns, and returns how many flags it wrote, in their order. Their
// columns count from the first of these, and their row is 0.
using RowLoop = int(const Rules& rules, const Fraction& row, const std::uint64_t* columns, int count,
                    Flag* flags);

RowLoop portable_row_loop, avx2_row_loop, avx512_row_loop, neon_row_loop;

}  // namespace zeroword::sample
