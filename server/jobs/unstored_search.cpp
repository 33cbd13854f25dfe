#include "server/jobs/unstored_search.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "host/base/errors.hpp"
#include "host/number/flint_scope.hpp"
#include "server/jobs/core_budget.hpp"
#include "server/jobs/result_stream.hpp"

namespace zeroword {
namespace {

class UnstoredSearch {
 public:
  UnstoredSearch(const Plan& plan, const Searcher& searcher, const StopRule& rule, const Watcher& watcher)
      : plan_(plan),
        searcher_(searcher),
        watcher_(watcher),
        goal_(rule),
        results_(plan, rule, watcher),
        unclaimed_{0, plan.shards()} {
    job_.spec = plan.spec().canonical();
    job_.hits_only = plan.spec().hits_only;
    job_.endless = plan.spec().is_endless();
    job_.limit = rule.limit;
    job_.candidates = job_.endless ? 0 : plan.candidates();
    job_.candidates_are_exact = plan.candidates_are_exact();
    job_.engine = searcher.engine();
    job_.device = searcher.device();
  }

  JobRecord run(std::chrono::milliseconds heartbeat, const std::stop_token& stop) {
    if (watcher_.on_start) watcher_.on_start({job_, JobOrigin::started, notes_at_start(searcher_)});
    if (watcher_.on_progress) watcher_.on_progress(job_);
    std::vector<std::jthread> workers;
    // Destroyed before the workers are joined, so that an exception stops them all at once.
    const std::unique_ptr<std::stop_source, void (*)(std::stop_source*)> stopper(
        &abandoned_, [](std::stop_source* source) { source->request_stop(); });
    workers.reserve(share_.threads());
    for (int i = 0; i < share_.threads(); ++i) workers.emplace_back([this] { work(); });

    const double pause = std::chrono::duration<double>(heartbeat).count();
    for (double due = pause; job_.state == JobState::running;) {
      const auto found = next(std::min(due - watch_.seconds(), goal_.remaining(settled_).seconds), stop);
      if (found) {
        results_.add(found->range, found->hits);
        settled_ = results_.settled_results();
        job_.candidates_done += plan_.candidates_in(found->range);
      }
      update_job();
      if (job_.state == JobState::running && job_.seconds < due) continue;
      if (job_.state == JobState::stopped) results_.close();
      if (watcher_.on_progress) watcher_.on_progress(job_);
      due = watch_.seconds() + pause;
    }
    return job_;
  }

 private:
  static constexpr std::size_t most_waiting = 2;

  struct Found {
    ShardRange range;
    std::vector<Hit> hits;
  };

  std::optional<Found> next(double most_seconds, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    news_.wait_for(lock, stop, std::chrono::duration<double>(most_seconds),
                   [&] { return failure_ || !waiting_.empty(); });
    if (stop.stop_requested()) throw Interrupted();
    if (failure_) std::rethrow_exception(failure_);
    if (waiting_.empty()) return std::nullopt;
    Found found = std::move(waiting_.front());
    waiting_.pop_front();
    room_.notify_one();
    return found;
  }

  void update_job() {
    job_.hits = results_.hits();
    job_.primes = results_.primes();
    job_.settled_results = settled_;
    job_.seconds = watch_.seconds();
    job_.rate = job_.candidates_done / job_.seconds;
    if (job_.endless) job_.expected_results = job_.candidates_done * results_per_candidate_;
    job_.seconds_left.reset();
    if (results_.is_complete()) {
      job_.state = JobState::finished;
    } else if (goal_.is_met(settled_)) {
      job_.state = JobState::stopped;
    } else if (job_.rate > 0 && !job_.endless) {
      job_.seconds_left = (job_.candidates - job_.candidates_done) / job_.rate;
    }
  }

  void work() {
    const FlintScope flint;
    try {
      Pacer pacer(plan_, share_.threads());
      CoreBudget::Turn turn(share_);
      for (;;) {
        turn.next(abandoned_.get_token());
        const ShardRange range = claim(pacer);
        if (range.empty()) return;
        const Stopwatch watch;
        std::vector<Hit> hits = searcher_.search(range, abandoned_.get_token());
        pacer.record(range, watch.seconds());
        deliver({range, std::move(hits)}, turn);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      news_.notify_one();
    }
  }

  ShardRange claim(const Pacer& pacer) {
    const std::scoped_lock lock(mutex_);
    if (unclaimed_.empty() || abandoned_.stop_requested()) return {};
    const ShardRange range = pacer.next(unclaimed_, share_.paced(goal_.remaining(settled_)));
    unclaimed_.first = range.end;
    return range;
  }

  void deliver(Found found, CoreBudget::Turn& turn) {
    std::unique_lock lock(mutex_);
    if (waiting_.size() >= most_waiting) turn.end();  // a slow watcher holds up nobody else
    room_.wait(lock, abandoned_.get_token(), [&] { return waiting_.size() < most_waiting; });
    waiting_.push_back(std::move(found));
    news_.notify_one();
  }

  const Plan& plan_;
  const Searcher& searcher_;
  const Watcher& watcher_;
  const double results_per_candidate_ = results_per_candidate(plan_);
  const Stopwatch watch_;
  const Goal goal_;
  CoreBudget::Share share_{CoreBudget::of_process(), searcher_.workers(), searcher_.on_cpu()};
  std::stop_source abandoned_;
  std::atomic<std::uint64_t> settled_ = 0;

  ResultStream results_;  // these two belong to the thread of run()
  JobRecord job_;

  std::mutex mutex_;  // over what follows
  std::condition_variable_any news_;
  std::condition_variable_any room_;
  ShardRange unclaimed_;
  std::deque<Found> waiting_;
  std::exception_ptr failure_;
};

}  // namespace

JobRecord search_unstored(const Plan& plan, const Searcher& searcher, const StopRule& rule,
                          const Watcher& watcher, std::chrono::milliseconds heartbeat,
                          const std::stop_token& stop) {
  return UnstoredSearch(plan, searcher, rule, watcher).run(heartbeat, stop);
}

}  // namespace zeroword
