// Finds the steps of a certificate. Both functions return no steps where they find no proof, which says
// nothing about n.
#pragma once

#include <vector>

#include "host/number/factors.hpp"
#include "host/primality/certificate.hpp"

namespace zeroword {

// By the N + 1 or the N − 1 test, for an odd n ≥ 3. `known` holds whole prime powers of n + 1 or n − 1.
std::vector<ProofStep> prove_from_factors(ProofMethod method, const Integer& n, const Factors& known);

// By whichever method works, for a probable prime.
std::vector<ProofStep> prove_any(const Integer& n);

}  // namespace zeroword
