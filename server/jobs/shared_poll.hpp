// Lets any number of watchers of a job that runs elsewhere share one reading of it each heartbeat.
#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "db/store.hpp"

namespace zeroword {

// Thread-safe.
class SharedPoll {
 public:
  using Clock = std::chrono::steady_clock;

  // The job as it was at some moment after `since`.
  JobRecord job(Store& store, JobId id, Clock::time_point since) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    std::erase_if(readings_,
                  [&](const auto& entry) { return now - entry.second.begun > std::chrono::minutes(1); });
    if (const auto found = readings_.find(id); found != readings_.end() && found->second.begun > since)
      return found->second.job;
    return readings_.insert_or_assign(id, Reading{now, store.job(id)}).first->second.job;
  }

 private:
  struct Reading {
    Clock::time_point begun;
    JobRecord job;
  };

  std::mutex mutex_;
  std::map<JobId, Reading> readings_;
};

}  // namespace zeroword
