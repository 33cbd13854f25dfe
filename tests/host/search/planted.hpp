#pragma once

#include "host/search/exhaustive/cpu/inner_loop.hpp"

namespace zeroword::test {

// Gives the sieve so many bases b, for every word size, that are built to have a zero word in b·c for a
// divisor c of the largest tile, in the ways that strain the continued fraction. Returns how many it missed.
int count_missed_plants(const InnerLoop& loop, int plants, double tile_share = 0.33);

// Whether the sieve flags the base whose huge partial quotient a careless routine rounds wrongly.
bool flags_hard_case(const InnerLoop& loop);

}  // namespace zeroword::test
