#pragma once

#include <sched.h>

#include <algorithm>
#include <thread>

namespace zeroword {

// The cores that the calling thread may run on.
inline int usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace zeroword
