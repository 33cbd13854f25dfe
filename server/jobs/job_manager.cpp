#include "server/jobs/job_manager.hpp"

#include <fmt/core.h>

#include <atomic>
#include <limits>
#include <map>

#include "server/jobs/job_results.hpp"
#include "server/jobs/job_run.hpp"
#include "server/jobs/retry.hpp"
#include "server/jobs/shared_poll.hpp"
#include "server/jobs/unstored_search.hpp"

namespace zeroword {
namespace {

// A token that is stopped when either of two others is.
class EitherStop {
 public:
  EitherStop(const std::stop_token& one, const std::stop_token& other)
      : one_(one, Forward{source_}), other_(other, Forward{source_}) {}
  std::stop_token token() const { return source_.get_token(); }

 private:
  struct Forward {
    std::stop_source source;
    void operator()() { source.request_stop(); }
  };

  std::stop_source source_;
  std::stop_callback<Forward> one_;
  std::stop_callback<Forward> other_;
};

}  // namespace

NewJob new_job(const Plan& plan) {
  const Spec& spec = plan.spec();
  return {spec.canonical(),
          plan.text(),
          spec.word,
          spec.hits_only,
          plan.shards(),
          spec.is_endless() ? 0 : plan.candidates(),
          plan.candidates_are_exact(),
          spec.sign,
          spec.is_endless(),
          results_per_candidate(plan)};
}

Resumption prepare_to_resume(Store& store, const JobRecord& job, const Execution& execution,
                             const Accelerators& accelerators) {
  const auto with = [&](const Plan& plan) {
    return Resumption{plan, std::make_unique<Searcher>(plan, execution, accelerators)};
  };
  const Spec spec = Spec::from_canonical(job.spec);
  std::string text = store.plan_of(job.id);
  if (!Plan::is_outdated(spec, text)) return with(Plan::load(spec, text));
  Resumption fresh = with(Plan::make(spec));
  store.replace_plan(job.id, text, new_job(fresh.plan));
  // Another process may have been quicker, with a plan of its own. Or it finished the job under the old plan,
  // and then no range is left to claim under any.
  text = store.plan_of(job.id);
  if (text == fresh.plan.text() || Plan::is_outdated(spec, text)) return fresh;
  return with(Plan::load(spec, text));
}

struct JobManager::State {
  Store& store;
  const Accelerators accelerators;
  const JobTiming timing;
  const JobLimits limits;
  std::stop_source closing;
  std::mutex starting;  // held while a job is looked up and started, so that it starts once, or cancelled

  std::mutex mutex;  // over `runs`
  // A failed run stays until its job is started again: a broken database cannot hold the reason.
  std::map<JobId, std::shared_ptr<JobRun>> runs;
  std::atomic<int> admitted = 0;  // the searches that are not in `runs`: unstored, or about to start

  // Counts as a search for as long as it is kept.
  auto admit() {
    const std::scoped_lock lock(mutex);
    const auto running =
        std::ranges::count_if(runs, [](const auto& entry) { return !entry.second->ended(); });
    if (running + admitted >= limits.most_jobs) {
      throw TooManyJobs(
          fmt::format("the server is at its limit of {} searches at once; wait for one to end, or cancel one",
                      limits.most_jobs));
    }
    const auto leave = [](std::atomic<int>* count) { --*count; };
    ++admitted;
    return std::unique_ptr<std::atomic<int>, decltype(leave)>(&admitted, leave);
  }

  SharedPoll poll;

  std::shared_ptr<JobRun> run_of(JobId id) {
    const std::scoped_lock lock(mutex);
    const auto found = runs.find(id);
    return found != runs.end() ? found->second : nullptr;
  }

  void refuse_if_closing() const {
    if (closing.stop_requested()) throw Interrupted();
  }

  Submission start(JobId id, JobOrigin origin, const Plan& plan, std::unique_ptr<Searcher> searcher,
                   const StopRule& rule) {
    refuse_if_closing();
    store.set_limit(id, rule.limit);
    std::vector<std::string> notes = notes_at_start(*searcher);
    const auto run = std::make_shared<JobRun>(store, id, plan, std::move(searcher), timing, rule);
    const std::scoped_lock lock(mutex);
    std::erase_if(runs, [](const auto& entry) {
      return entry.second->ended() && entry.second->job().state != JobState::failed;
    });
    runs[id] = run;
    return {run->job(), origin, std::move(notes)};
  }

  Submission start_new(const Spec& spec, const Execution& execution, const StopRule& rule) {
    auto admission = admit();
    const Plan plan = Plan::make(spec);
    auto searcher = std::make_unique<Searcher>(plan, execution, accelerators);
    const JobId id = store.create_job(new_job(plan));
    // Another process may have created the job in the meantime, with a plan of its own.
    if (store.plan_of(id) == plan.text())
      return start(id, JobOrigin::started, plan, std::move(searcher), rule);
    admission.reset();
    return go_on(store.job(id), execution, rule);
  }

  Submission go_on(const JobRecord& job, const Execution& execution, const StopRule& rule) {
    if (job.state == JobState::finished || Goal({.limit = rule.limit}).is_met(job.settled_results)) {
      store.set_limit(job.id, rule.limit);
      return {store.job(job.id), JobOrigin::answered};
    }
    const bool running = job.state == JobState::running;
    if (const auto run = run_of(job.id); run && !run->ended()) {
      if (running && run->serve_also(rule)) {
        store.set_limit(job.id, rule.limit);
        return {store.job(job.id), JobOrigin::joined};
      }
      run->stop_and_wait();
      return go_on(store.job(job.id), execution, rule);
    }
    const auto admission = admit();
    auto [plan, searcher] = prepare_to_resume(store, job, execution, accelerators);
    return start(job.id, running ? JobOrigin::joined : JobOrigin::resumed, plan, std::move(searcher), rule);
  }

  // Reports progress until the job no longer runs or the goal is met, and returns it. While it runs here it
  // is read from memory, so that its watchers outlast a restart of the database.
  JobRecord follow(JobId id, const Watcher& watcher, const std::optional<StopRule>& rule,
                   const std::stop_token& stop) {
    const Goal own(rule.value_or(StopRule()));
    const auto is_content = [&](const JobRecord& job) {
      return (rule ? own : Goal({.limit = job.limit})).is_met(job.settled_results);
    };
    const auto report = [&](const JobRecord& job) {
      if (watcher.on_progress) watcher.on_progress(job);
    };
    int doubts_left = 0;
    auto since = SharedPoll::Clock::now();
    // A database that has never answered is more likely mistyped than restarting.
    for (std::chrono::milliseconds patience{0};; patience = timing.patience) {
      const std::shared_ptr<JobRun> run = run_of(id);
      if (run && !run->ended()) {
        for (JobRecord job = run->job(); job.state == JobState::running; job = run->job()) {
          if (stop.stop_requested()) throw Interrupted();
          if (is_content(job) && !run->stop_if_content()) return job;
          report(job);
          run->await_end(stop);
        }
        if (run->job().state != JobState::interrupted) return run->job();
        patience = timing.patience;
        since = SharedPoll::Clock::now();
      }
      JobRecord job = with_retries(patience, stop, [&] { return poll.job(store, id, since); });
      since = SharedPoll::Clock::now();
      if (job.state != JobState::finished && stop.stop_requested()) throw Interrupted();
      if (job.state == JobState::interrupted && run && run->job().state == JobState::failed)
        return run->job();
      // A process that is reconnecting looks dead for a moment.
      const bool in_doubt = job.state == JobState::interrupted && doubts_left-- > 0;
      if (job.state != JobState::running && !in_doubt) return job;
      if (!in_doubt && is_content(job)) return job;
      if (!in_doubt) {
        doubts_left = 6;
        report(job);
      }
      pause_for(timing.heartbeat, stop);
    }
  }
};

JobManager::JobManager(Store& store, Accelerators accelerators, JobTiming timing, JobLimits limits)
    : state_(new State{store, std::move(accelerators), timing, limits}) {}

JobManager::~JobManager() { shutdown(); }

Submission JobManager::submit(const Spec& spec, const Execution& execution, const StopRule& rule) {
  const std::scoped_lock lock(state_->starting);
  state_->refuse_if_closing();
  const std::optional<JobRecord> job = state_->store.find_job(spec.canonical());
  return job ? state_->go_on(*job, execution, rule) : state_->start_new(spec, execution, rule);
}

Submission JobManager::resume(JobId id, const Execution& execution, const StopRule& rule) {
  const std::scoped_lock lock(state_->starting);
  state_->refuse_if_closing();
  return state_->go_on(state_->store.job(id), execution, rule);
}

JobRecord JobManager::watch(JobId id, const Watcher& watcher, const std::stop_token& stop,
                            std::optional<StopRule> rule) {
  const EitherStop either(stop, state_->closing.get_token());
  JobRecord job = state_->follow(id, watcher, rule, either.token());
  if (rule) job.limit = rule->limit;
  if (watcher.on_progress) watcher.on_progress(job);
  if (job.state == JobState::finished || job.state == JobState::stopped || job.state == JobState::running)
    report_results(state_->store, job, first_result(job), watcher, state_->timing.patience, stop);
  return job;
}

JobRecord JobManager::cancel(JobId id) {
  // A start that is under way, such as one of `serve --resume`, would lift the cancellation.
  const std::scoped_lock lock(state_->starting);
  state_->store.cancel_job(id);
  if (const auto run = state_->run_of(id)) run->stop_and_wait();
  return state_->store.job(id);
}

JobRecord JobManager::stream(const Spec& spec, const Execution& execution, const Watcher& watcher,
                             const std::stop_token& stop, const StopRule& rule) {
  state_->refuse_if_closing();
  const EitherStop either(stop, state_->closing.get_token());
  const auto admission = state_->admit();
  const Plan plan = Plan::make(spec);
  const Searcher searcher(plan, execution, state_->accelerators);
  return search_unstored(plan, searcher, rule, watcher, state_->timing.heartbeat, either.token());
}

void JobManager::shutdown() {
  state_->closing.request_stop();
  const std::scoped_lock lock(state_->starting);  // so `runs` no longer changes
  for (const auto& [id, run] : state_->runs) run->request_stop();
  for (const auto& [id, run] : state_->runs) run->stop_and_wait();
}

}  // namespace zeroword
