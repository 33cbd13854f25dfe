// The workload `csidh`: one party's side of a key exchange by the class-group action.
#pragma once

#include "host/workloads/workload.hpp"

namespace zeroword::workloads {

Workload csidh_workload();

}  // namespace zeroword::workloads
