#pragma once

#include "host/search/lattice/layout.hpp"

namespace zeroword::lattice {

// Fills in the bases and the steps for m ≡ 1 mod 2^bits, from the axes. Thread-safe.
void find_bases(Layout& layout, int bits);

}  // namespace zeroword::lattice
