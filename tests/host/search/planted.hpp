#pragma once

#include <functional>

#include "host/search/exhaustive/cpu/inner_loop.hpp"

namespace zeroword::test {

// Gives the sieve so many bases m·d, for every word size, where m has a zero word and the base lies at the
// edges of the lemma and of the windows: d is the whole tile or its largest divisor, the word of the base is
// 0 or d − 1, what lies below a window is all zeros or all ones, and the step's digits are the largest.
// Returns how many it missed. `spoil` plants a fault in what the sieve is told.
int count_missed_plants(const InnerLoop& loop, int plants, const std::function<void(TileTest&)>& spoil = {});

}  // namespace zeroword::test
