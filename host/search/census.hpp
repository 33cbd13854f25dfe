#pragma once

#include <vector>

#include "host/search/spec.hpp"

namespace zeroword {

// About how many candidates there are of each bit length (the index), without visiting them or any cofactor.
// The total is good to 0.1% wherever there are too many to count.
std::vector<double> estimate_census(const Spec& spec);

}  // namespace zeroword
