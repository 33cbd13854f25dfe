// From flags to hits, in exact arithmetic and from the exponents alone: a device can withhold a hit, but
// it can never insert a wrong one.
#pragma once

#include <stop_token>
#include <vector>

#include "host/search/exhaustive/workload.hpp"
#include "host/search/results.hpp"

namespace zeroword {

// Appends each hit once, in no particular order. Throws Error for a flag that names no candidate of the
// range.
void rebuild_hits(const Workload& workload, ShardRange range, std::vector<Origin> flags,
                  std::vector<Hit>& hits, const std::stop_token& stop);

}  // namespace zeroword
