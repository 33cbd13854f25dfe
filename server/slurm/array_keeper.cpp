#include "server/slurm/array_keeper.hpp"

#include <fmt/core.h>

#include "host/base/errors.hpp"
#include "server/slurm/slurm_commands.hpp"

namespace zeroword {

// Slurm's controller serves the whole cluster, so it is asked seldom, however many watch.
bool ArrayKeeper::is_due(JobId job) {
  constexpr std::chrono::seconds kPause{5};
  const auto now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(next_question_, [&](const auto& entry) { return entry.second <= now; });
  return next_question_.emplace(job, now + kPause).second;
}

JobRecord ArrayKeeper::tended(const JobRecord& job) {
  if (job.slurm_job == 0) return job;
  if (job.state == JobState::running && !(job.queued && is_due(job.id))) return job;
  JobArrays arrays(store_.database());
  const std::optional<ArrayRecord> array = arrays.live(job.id);
  if (!array || array->slurm.job != job.slurm_job) return store_.job(job.id);

  std::optional<std::string> fate = "cancelled";
  if (job.state == JobState::cancelled) {
    scancel(array->slurm, Tasks::all);
  } else if (job.state == JobState::finished || array->goal_is_met) {
    scancel(array->slurm, Tasks::pending);  // the others are leaving by themselves
  } else {
    fate = fate_of_array(array->slurm);
  }
  if (!fate) return job;
  arrays.end(array->id, fmt::format("its Slurm array {} ended early ({})", job.slurm_job, *fate));
  return store_.job(job.id);
}

Watcher ArrayKeeper::tending(Watcher watcher) {
  watcher.on_progress = [this, report = std::move(watcher.on_progress)](const JobRecord& job) {
    if (report) report(job);
    try {
      tended(job);
    } catch (const UnavailableError&) {  // NOLINT(bugprone-empty-catch): the watch waits for the database
    }
  };
  return watcher;
}

}  // namespace zeroword
