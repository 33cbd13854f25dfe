#include "server/jobs/job_run.hpp"

#include <cmath>

#include "host/number/flint_scope.hpp"
#include "host/search/pacer.hpp"
#include "server/jobs/retry.hpp"

namespace zeroword {

JobRun::JobRun(Store& store, JobId id, Plan plan, std::unique_ptr<Searcher> searcher, JobTiming timing,
               const StopRule& rule, Role role)
    : store_(store), id_(id), plan_(std::move(plan)), timing_(timing), searcher_(std::move(searcher)) {
  session_.emplace(store.database(), id, searcher_->engine(), searcher_->device(), timing.lease,
                   ResultOrder{may_repeat(plan_.spec()),
                               [this](std::uint64_t shard) { return plan_.partition().group_of(shard); }},
                   role);
  job_ = store.job(id);
  job_.state = JobState::running;
  settled_results_ = job_.settled_results;
  goals_.emplace_back(rule);
  coordinator_ = std::jthread([this] { coordinate(); });
}

JobRecord JobRun::job() const {
  const std::scoped_lock lock(mutex_);
  return job_;
}

void JobRun::await_end(const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  end_.wait_for(lock, stop, timing_.heartbeat, [&] { return job_.state != JobState::running; });
}

bool JobRun::serve_also(const StopRule& rule) {
  const std::scoped_lock lock(mutex_);
  if (stop_.stop_requested() || content_) return false;
  goals_.emplace_back(rule);
  return true;
}

bool JobRun::stop_if_content() {
  std::unique_lock lock(mutex_);
  std::erase_if(goals_, [&](const Goal& goal) { return goal.is_met(settled_results_); });
  if (stop_.stop_requested() || !goals_.empty()) return stop_.stop_requested();
  content_ = true;
  lock.unlock();
  request_stop();
  return true;
}

// Until the next request is content.
Remaining JobRun::remaining() const {
  const std::scoped_lock lock(mutex_);
  Remaining least;
  for (const Goal& goal : goals_) {
    const Remaining left = goal.remaining(settled_results_);
    least = {std::min(least.results, left.results), std::min(least.seconds, left.seconds)};
  }
  return least;
}

void JobRun::stop_and_wait() {
  request_stop();
  std::unique_lock lock(mutex_);
  end_.wait(lock, [&] { return job_.state != JobState::running; });
}

// The first failure on any thread ends the run.
void JobRun::guarded(const std::function<void()>& action) {
  try {
    action();
  } catch (const Interrupted&) {
    request_stop();
  } catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    if (failure_.empty()) failure_ = error.what();
    request_stop();
  }
}

void JobRun::coordinate() {
  const FlintScope flint;
  CoreBudget::Share share(CoreBudget::of_process(), searcher_->workers(), searcher_->on_cpu());
  std::vector<std::jthread> workers;
  guarded([&] {
    for (int i = 0; i < share.threads(); ++i)
      workers.emplace_back([this, &share] { guarded([&] { work(share); }); });
    follow_database();
  });
  request_stop();
  workers.clear();
  conclude();
}

void JobRun::follow_database() {
  while (!stop_if_content()) {
    const double milliseconds = std::clamp<double>(1000 * remaining().seconds, 0, timing_.heartbeat.count());
    pause_for(std::chrono::milliseconds(std::lround(std::ceil(milliseconds))), stop_.get_token());
    JobRecord job = with_retries(timing_.patience, stop_.get_token(), [&] {
      session_->keep_alive();
      return store_.job(id_);
    });
    if (job.state == JobState::finished || job.state == JobState::cancelled) return;
    job.state = JobState::running;
    wake_one_idler();
    const std::scoped_lock lock(mutex_);
    settled_results_ = std::max(settled_results_, job.settled_results);
    job_ = std::move(job);
  }
}

void JobRun::conclude() {
  JobRecord last = job();
  std::unique_lock lock(mutex_);
  const bool content = content_;
  const std::uint64_t settled = settled_results_;
  lock.unlock();
  try {
    session_->leave(failure_, content);
    last = store_.job(id_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the leases end with the connection
  }
  session_.reset();
  searcher_.reset();

  last.seconds_left.reset();
  if (last.state != JobState::finished && !failure_.empty()) {
    last.state = JobState::failed;
    last.error = failure_;
  } else if (last.state == JobState::running) {
    last.state = content ? JobState::stopped : JobState::interrupted;
  }
  last.settled_results = std::max(last.settled_results, settled);
  lock.lock();
  job_ = std::move(last);
  end_.notify_all();
}

void JobRun::work(CoreBudget::Share& share) {
  const FlintScope flint;
  const std::stop_token stop = stop_.get_token();
  Pacer pacer(plan_, share.threads());
  CoreBudget::Turn turn(share);
  while (!stop.stop_requested()) {
    turn.next(stop);
    const Remaining left = share.paced(remaining());
    const std::optional<Lease> lease = with_retries(timing_.patience, stop, [&] {
      return session_->claim([&](ShardRange available) { return pacer.next(available, left); });
    });
    if (!lease) {
      turn.end();
      await_range();
      continue;
    }
    wake_one_idler();

    const Stopwatch watch;
    const std::vector<Hit> hits = searcher_->search(lease->range, stop);
    pacer.record(lease->range, watch.seconds());

    const CommitOutcome outcome = with_retries(timing_.patience, stop, [&] {
      return session_->commit(*lease, plan_.candidates_in(lease->range), hits);
    });
    if (outcome == CommitOutcome::finished) request_stop();
    {
      const std::scoped_lock lock(mutex_);
      settled_results_ = std::max(settled_results_, session_->settled_results());
    }
    stop_if_content();
  }
}

// Every range that is left is someone else's, but its owner may die. One idle worker looks each heartbeat,
// and wakes the next if it finds a range.
void JobRun::await_range() {
  std::unique_lock lock(mutex_);
  turn_given_.wait(lock, stop_.get_token(), [&] { return turn_; });
  turn_ = false;
}

void JobRun::wake_one_idler() {
  const std::scoped_lock lock(mutex_);
  turn_ = true;
  turn_given_.notify_one();
}

}  // namespace zeroword
