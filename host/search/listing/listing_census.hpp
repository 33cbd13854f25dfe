// How many candidates a listing has: distinct m of the right make, length and exponents.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/search/listing/smooth_numbers.hpp"

namespace zeroword {

// Exactly, where that takes a fraction of a second.
std::optional<std::uint64_t> count_listed(const Spec& spec, const SmoothNumbers& smooth);

// Roughly, by the bit length of m (the index).
std::vector<double> estimate_listed(const Spec& spec, const SmoothNumbers& smooth);

}  // namespace zeroword
