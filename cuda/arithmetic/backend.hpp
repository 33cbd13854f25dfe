#pragma once

#include "cuda/arithmetic/slicing.hpp"
#include "host/calc/backend.hpp"

namespace zeroword::cuda {

// The target `cuda` of `calc`. Every backend that it makes has been compared with FLINT on the device.
calc::Accelerator arithmetic(std::uint64_t most_products = kMostLimbProducts);

}  // namespace zeroword::cuda
