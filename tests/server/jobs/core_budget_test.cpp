#include "host/search/run/core_budget.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "server/jobs/job_manager.hpp"
#include "tests/db/test_database.hpp"

namespace zeroword::test {
namespace {

TEST(CoreBudget, IsSharedBySearchesWhateverTheirThreads) {
  constexpr int kCores = 4;
  CoreBudget budget(kCores);
  CoreBudget::Share greedy(budget, 1024, true);
  CoreBudget::Share modest(budget, kCores, true);
  ASSERT_EQ(greedy.threads(), kCores);
  EXPECT_LT(modest.paced({}).seconds, 1);

  std::atomic<int> busy = 0, excesses = 0, greedy_turns = 0, modest_turns = 0;
  const auto work = [&](const std::stop_token& stop, CoreBudget::Share& share, std::atomic<int>& turns) {
    try {
      for (CoreBudget::Turn turn(share); !stop.stop_requested(); ++turns) {
        turn.next(stop);
        if (++busy > kCores) ++excesses;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --busy;
      }
    } catch (const Interrupted&) {
      return;
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(2 * std::size_t{kCores});
  for (int i = 0; i < kCores; ++i) threads.emplace_back(work, std::ref(greedy), std::ref(greedy_turns));
  while (greedy_turns < 50) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  for (int i = 0; i < kCores; ++i) threads.emplace_back(work, std::ref(modest), std::ref(modest_turns));
  // Neither ever ends, so each gets on only by the other's giving way.
  for (const std::atomic<int>* turns : {&modest_turns, &greedy_turns}) {
    for (const int goal = *turns + 100; *turns < goal;)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  threads.clear();
  EXPECT_EQ(excesses, 0);
}

TEST(CoreBudget, AWaiterThatLeavesTakesNoCoreAlong) {
  CoreBudget budget(1);
  CoreBudget::Share one(budget, 1, true);
  CoreBudget::Share other(budget, 1, true);
  std::stop_source stopped;
  stopped.request_stop();
  CoreBudget::Turn holder(one);
  holder.next({});
  EXPECT_THROW(CoreBudget::Turn(other).next(stopped.get_token()), Interrupted);
  holder.end();
  EXPECT_NO_THROW(CoreBudget::Turn(other).next(stopped.get_token()));
}

TEST(JobLimits, RefuseOneSearchTooManyAndLeaveNoJobBehind) {
  Store store(fresh_database());
  JobManager jobs(store, {}, {}, {.most_jobs = 1});
  const Spec huge = resolve_spec({{"primes", "3..31"}}).spec;
  const Spec small = resolve_spec({{"primes", "3..7"}}).spec;
  const Execution execution{.device = "cpu", .threads = 1};
  const JobId id = jobs.submit(huge, execution).job.id;
  EXPECT_THROW(jobs.submit(small, execution), TooManyJobs);
  EXPECT_THROW(jobs.stream(small, execution, {}), TooManyJobs);
  EXPECT_FALSE(store.find_job(small.canonical()));
  EXPECT_EQ(jobs.submit(huge, execution).origin, JobOrigin::joined);
  jobs.cancel(id);
  EXPECT_EQ(jobs.stream(small, execution, {}).state, JobState::finished);
  EXPECT_EQ(jobs.watch(jobs.submit(small, execution).job.id, {}).state, JobState::finished);
}

}  // namespace
}  // namespace zeroword::test
