// Keeps a job and its Slurm array in step. No process has that duty, so whoever looks at the job does it.
#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "db/store.hpp"
#include "server/jobs/watcher.hpp"

namespace zeroword {

// Thread-safe.
class ArrayKeeper {
 public:
  explicit ArrayKeeper(Store& store) : store_(store) {}

  // Takes an array whose job has no more use for it out of the queue, and fails a queued job whose array has
  // died. Returns the job as it is then. A job without an array costs nothing.
  JobRecord tended(const JobRecord& job);
  // The same watcher, which also tends the job.
  Watcher tending(Watcher watcher);

 private:
  bool is_due(JobId job);

  Store& store_;
  std::mutex mutex_;  // over what follows
  std::map<JobId, std::chrono::steady_clock::time_point> next_question_;
};

}  // namespace zeroword
