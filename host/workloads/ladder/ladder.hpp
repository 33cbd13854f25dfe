// The workload `ladder`: one multiple of a point on a Montgomery curve, from bytes to bytes.
#pragma once

#include "host/workloads/workload.hpp"

namespace zeroword::workloads {

Workload ladder_workload();

}  // namespace zeroword::workloads
