// The workload `pairing`: the optimal ate pairing of a BLS12 or BLS24 curve, and its two halves.
#pragma once

#include "host/workloads/workload.hpp"

namespace zeroword::workloads {

Workload pairing_workload();

}  // namespace zeroword::workloads
