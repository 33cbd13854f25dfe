#pragma once

#include <chrono>
#include <stop_token>

#include "host/search/searcher.hpp"
#include "server/jobs/goal.hpp"
#include "server/jobs/watcher.hpp"

namespace zeroword {

// JobManager::stream. Each worker holds the results of at most one range, and waits with them while two other
// ranges wait for the watcher, so memory grows only as ResultStream's does.
JobRecord search_unstored(const Plan& plan, const Searcher& searcher, const StopRule& rule,
                          const Watcher& watcher, std::chrono::milliseconds heartbeat,
                          const std::stop_token& stop);

}  // namespace zeroword
