// The constant-time binary GCD of a generated library, with the constants that it needs for one prime.
#pragma once

#include <string>

#include "host/number/integer.hpp"

namespace zeroword::field {

// An element a is held as a·2^r_bits modulo p, in so many limbs of `radix` bits.
struct ElementFormat {
  Integer p;
  int radix = 0;
  int limbs = 0;
  int r_bits = 0;
  int scalar_bits = 0;  // of fp_scalar
};

// Every digit but the highest lies in [−2^(bits − 1), 2^(bits − 1)).
std::string signed_digits_initialiser(Integer value, int bits, int count);

// The C of the division steps, and of fp_invert_lanes.
std::string lane_inversion_text(const std::string& name, const ElementFormat& format);

}  // namespace zeroword::field
