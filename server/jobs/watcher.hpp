#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "db/records.hpp"

namespace zeroword {

enum class JobOrigin {
  started,   // a new search
  resumed,   // it goes on from what was committed
  joined,    // it was running already, here or in another process, which now share its shards
  answered,  // it was finished, or had met the limit: the catalogue has its results
};

struct Submission {
  JobRecord job;
  JobOrigin origin = JobOrigin::started;
  std::vector<std::string> notes;  // Searcher::notes()
};

// A place in the results of a watch, with what that watch saw of the job at its end.
struct ResultPosition {
  JobState state = JobState::finished;
  std::optional<std::uint64_t> limit;
  std::uint64_t left = 0;  // at most this many results follow
  std::string page_token = {};
};

// Told about a job, on the thread that asked. Any member may be empty, may block, and may throw to stop
// watching. A batch has 1 to largest_page rows. The results of a search with --hits go to on_hits, and
// those of any other to on_primes.
struct Watcher {
  std::function<void(const Submission&)> on_start;    // first, and only from JobManager::stream
  std::function<void(const JobRecord&)> on_progress;  // at once, about four times a second, and at the end
  std::function<void(std::span<const HitRecord>)> on_hits;
  std::function<void(std::span<const PrimeRecord>)> on_primes;
  // Before each batch of a stored job: the place just after that batch.
  std::function<void(const ResultPosition&)> on_position;
};

}  // namespace zeroword
