// Conditions that decide which primes divide m, applied before the search rather than to its candidates.
#pragma once

#include "host/search/spec.hpp"

namespace zeroword {

// Narrows the spec's factors to what its residues and exponents allow. Its results and their order stay the
// same. Throws an InputError where no m is left.
void apply_implied_bounds(Spec& spec);

}  // namespace zeroword
