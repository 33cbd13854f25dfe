// Which of the ways to write m as a smooth number times a cofactor counts: the one with the least cofactor.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "host/search/spec.hpp"

namespace zeroword {

// The factors of m = fixed · (s1 and primes, to these exponents) · cofactor. Nothing where a smaller cofactor
// of the spec gives the same m, or where m breaks a bound on its exponents.
std::optional<Factors> factors_with_cofactor(const Spec& spec, std::span<const int> exponents,
                                             std::uint64_t cofactor);

}  // namespace zeroword
