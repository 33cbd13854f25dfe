// The two rankings that end a benchmark: of its kernels, and of its primes.
#pragma once

#include <vector>

#include "host/bench/measurement.hpp"
#include "zeroword/v1/bench.pb.h"

namespace zeroword::rpc {

std::vector<v1::RankedMeasurement> ranked_kernels(const std::vector<Measurement>& rows);
std::vector<v1::RankedPrime> ranked_primes(const std::vector<Measurement>& rows);

}  // namespace zeroword::rpc
