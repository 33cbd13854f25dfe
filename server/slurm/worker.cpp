#include "server/slurm/worker.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "host/base/cores.hpp"
#include "host/base/range.hpp"
#include "server/jobs/job_run.hpp"
#include "server/jobs/retry.hpp"
#include "server/slurm/array_keeper.hpp"

namespace zeroword {
namespace {

// Hundreds of workers share the database, and each would have to queue again if it gave up.
constexpr JobTiming kWorkerTiming{.heartbeat = std::chrono::seconds(1), .patience = std::chrono::minutes(5)};

// Not every cluster confines a task to its CPUs. 0 leaves the choice to Searcher.
int granted_threads() {
  for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    const char* value = std::getenv(name);
    if (value == nullptr) continue;
    const auto cpus = static_cast<int>(parse_whole_number(value, name, {1, 1 << 20}));
    return cpus < usable_cores() ? cpus : 0;
  }
  return 0;
}

bool has_met_its_limit(const JobRecord& job) {
  return Goal({.limit = job.limit}).is_met(job.settled_results);
}

// An endless job without a limit would hold the worker for ever.
bool is_open_to_workers(const JobRecord& job) {
  return (job.state == JobState::running || job.state == JobState::interrupted) && !has_met_its_limit(job) &&
         (!job.endless || job.limit);
}

class Worker {
 public:
  Worker(const WorkerOptions& options, std::stop_token stop)
      : options_(options),
        stop_(std::move(stop)),
        store_({.url = options.database_url, .shared_connections = 1}) {}

  void work() {
    // To someone at a terminal, a database that has never answered is more likely mistyped than restarting.
    if (!options_.array) {
      with_retries(std::chrono::seconds(3), stop_,
                   [&] { store_.database().with_connection([](Connection&) {}); });
    }
    if (options_.job) return work_on(*options_.job);
    while (const auto job = patiently([&] { return first_open_job(); })) work_on(*job);
    options_.log("No job is open to workers.");
  }

 private:
  template <typename Action>
  std::invoke_result_t<Action> patiently(const Action& action) {
    if (stop_.stop_requested()) throw Interrupted();
    return with_retries(kWorkerTiming.patience, stop_, action);
  }

  std::optional<JobId> first_open_job() {
    PageRequest request;
    do {
      const Page<JobRecord> page = store_.jobs(request);
      for (const JobRecord& job : page.rows) {
        if (is_open_to_workers(job)) return job.id;
      }
      request.token = page.next_token;
    } while (!request.token.empty());
    return std::nullopt;
  }

  // Nothing where there is no work for this worker.
  std::optional<StopRule> rule_for(const JobRecord& job) {
    if (job.state == JobState::finished || job.state == JobState::cancelled) return std::nullopt;
    if (!options_.array) return has_met_its_limit(job) ? std::nullopt : std::optional(StopRule{job.limit});
    const std::optional<ArrayRecord> array = arrays_.live(job.id);
    if (!array || array->id != *options_.array || array->goal_is_met) return std::nullopt;
    return StopRule{array->limit, array->seconds_left};
  }

  // Another request may raise the limit while a run lasts, hence the loop.
  void work_on(JobId id) {
    try {
      while (patiently([&] { return run_once(id); })) continue;
    } catch (const Interrupted&) {
      options_.log(fmt::format("Job {}: interrupted; its unfinished ranges are free for other workers.", id));
      throw;
    } catch (const Error& error) {
      if (options_.array) arrays_.note_task_error(*options_.array, error.what());
      throw;
    }
    JobRecord job = patiently([&] { return store_.job(id); });
    if (options_.array && !job.queued) job = patiently([&] { return ArrayKeeper(store_).tended(job); });
    options_.log(job.state == JobState::finished || job.state == JobState::cancelled
                     ? fmt::format("Job {} is {}.", id, state_name(job.state))
                     : fmt::format("Job {} needs no more of this worker.", id));
  }

  bool run_once(JobId id) {
    const JobRecord job = store_.job(id);
    if (!rule_for(job)) return false;
    Execution execution = options_.execution;
    if (execution.threads == 0) execution.threads = granted_threads();
    auto [plan, searcher] = prepare_to_resume(store_, job, execution, options_.accelerators);
    // Again, since the engines' trials take some of the time that is left.
    const std::optional<StopRule> rule = rule_for(job);
    if (!rule) return false;
    for (const std::string& note : searcher->notes()) options_.log("note: " + note);
    const std::string opening =
        fmt::format("Job {}: working with {} on {}, {} thread{}.", id, searcher->engine(), searcher->device(),
                    searcher->workers(), searcher->workers() == 1 ? "" : "s");

    JobRun run(store_, id, plan, std::move(searcher), kWorkerTiming, *rule, Role::worker);
    options_.log(opening);
    while (!run.ended() && !stop_.stop_requested()) run.await_end(stop_);
    run.stop_and_wait();
    const JobRecord end = run.job();
    if (end.state == JobState::failed) throw Error(fmt::format("job {} failed: {}", id, end.error));
    return end.state != JobState::finished;
  }

  const WorkerOptions& options_;
  std::stop_token stop_;
  Store store_;
  JobArrays arrays_{store_.database()};
};

}  // namespace

void run_worker(const WorkerOptions& options, const std::stop_token& stop) { Worker(options, stop).work(); }

}  // namespace zeroword
