// A search in memory, told to a watcher as a job is.
#pragma once

#include <chrono>
#include <stop_token>

#include "host/search/run/goal.hpp"
#include "host/search/searcher.hpp"
#include "server/jobs/watcher.hpp"

namespace zeroword {

// See JobManager::stream.
JobRecord run_unstored_job(const Plan& plan, const Searcher& searcher, const StopRule& rule,
                           const Watcher& watcher, std::chrono::milliseconds heartbeat,
                           const std::stop_token& stop);

}  // namespace zeroword
