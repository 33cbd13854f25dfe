// Tells a watcher the stored results of a job, from the start or from where an earlier watch broke off.
#pragma once

#include <chrono>
#include <stop_token>

#include "db/store.hpp"
#include "server/jobs/watcher.hpp"

namespace zeroword {

// The start of the results that the job has, up to its `limit`. Those that are settled come first.
ResultPosition first_result(const JobRecord& job);

// By place where is_ordered(), and else primes by p and hits by m. Waits for a lost database for `patience`.
void report_results(Store& store, const JobRecord& job, ResultPosition position, const Watcher& watcher,
                    std::chrono::milliseconds patience, const std::stop_token& stop);

}  // namespace zeroword
