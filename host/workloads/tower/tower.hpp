// The workload `tower`: single products and squares in the fields above Fp2.
#pragma once

#include "host/workloads/workload.hpp"

namespace zeroword::workloads {

Workload tower_workload();

}  // namespace zeroword::workloads
