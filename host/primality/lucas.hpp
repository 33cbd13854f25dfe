#pragma once

#include "host/number/integer.hpp"

namespace zeroword {

// V_k mod n of the Lucas sequence V_0 = 2, V_1 = trace, V_(i+1) = trace·V_i − V_(i−1): the trace of g^k,
// where g has that trace and norm 1. In: odd n ≥ 3, 0 ≤ trace < n, k ≥ 1.
Integer lucas_v(const Integer& trace, const Integer& k, const Integer& n);

}  // namespace zeroword
