// The workloads `sidh`, a key exchange by isogenies, and `sike`, the key encapsulation that is built on it.
#pragma once

#include "host/workloads/workload.hpp"

namespace zeroword::workloads {

Workload sidh_workload();
Workload sike_workload();

}  // namespace zeroword::workloads
