// This process's work on one stored job.
//
// Each worker waits for a core, leases a range, searches it and commits it. One more thread keeps the leases
// alive, and learns from the database what other processes did: progress, a cancellation, the last commit.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "db/job_session.hpp"
#include "server/jobs/core_budget.hpp"
#include "server/jobs/job_manager.hpp"

namespace zeroword {

class JobRun {
 public:
  // Starts the work.
  JobRun(Store& store, JobId id, Plan plan, std::unique_ptr<Searcher> searcher, JobTiming timing,
         const StopRule& rule, Role role = Role::requester);
  JobRun(const JobRun&) = delete;
  JobRun& operator=(const JobRun&) = delete;
  ~JobRun() { request_stop(); }

  // As last seen. Its state is `running` until the run has ended, and never afterwards.
  JobRecord job() const;
  bool ended() const { return job().state != JobState::running; }
  // Waits for the end, for at most a heartbeat.
  void await_end(const std::stop_token& stop) const;

  void request_stop() { stop_.request_stop(); }
  // Keeps the work going for one more request. False where it is too late for that.
  bool serve_also(const StopRule& rule);
  // Requests a stop if every request has met its goal. True where the run is stopping, for any reason.
  bool stop_if_content();
  void stop_and_wait();

 private:
  void coordinate();
  void follow_database();
  void conclude();
  void work(CoreBudget::Share& share);
  Remaining remaining() const;
  void await_range();
  void wake_one_idler();
  void guarded(const std::function<void()>& action);

  Store& store_;
  const JobId id_;
  const Plan plan_;
  const JobTiming timing_;
  std::unique_ptr<Searcher> searcher_;  // both are released at the end
  std::optional<JobSession> session_;
  std::stop_source stop_;

  mutable std::mutex mutex_;  // over what follows
  JobRecord job_;
  std::vector<Goal> goals_;
  std::uint64_t settled_results_ = 0;
  bool content_ = false;
  std::string failure_;
  bool turn_ = false;  // an idle worker should look for a range
  std::condition_variable_any turn_given_;
  mutable std::condition_variable_any end_;

  std::jthread coordinator_;  // last, so that it is joined before the rest is destroyed
};

}  // namespace zeroword
