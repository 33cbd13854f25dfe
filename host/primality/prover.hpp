// Finds the steps of a certificate. The functions return no steps where they find no proof, which says
// nothing about n.
#pragma once

#include <vector>

#include "host/number/factors.hpp"
#include "host/primality/certificate.hpp"
#include "host/primality/screen.hpp"

namespace zeroword {

// By the N + 1 or the N − 1 test, for an odd n ≥ 3. `known` holds whole prime powers of n + 1 or n − 1.
std::vector<ProofStep> prove_from_factors(ProofMethod method, const Integer& n, const Factors& known);

// The same steps as that gives by the N + 1 test, for each n whose n + 1 is one of these. Many share the
// screen's lanes. Throws Interrupted soon after `stop`.
std::vector<std::vector<ProofStep>> prove_by_n_plus_one(std::span<const Factors> neighbours,
                                                        const Screen& screen, const std::stop_token& stop);

// By whichever method works, for a probable prime.
std::vector<ProofStep> prove_any(const Integer& n);

}  // namespace zeroword
