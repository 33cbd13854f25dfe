#pragma once

#include "host/search/exhaustive/cpu/inner_loop.hpp"

namespace zeroword::test {

// The sieve with a reciprocal that is off by up to 2^-14: the worst that AVX-512's may be, and worse than a
// GPU's. It holds 8 limbs.
extern const InnerLoop rough_loop;

}  // namespace zeroword::test
