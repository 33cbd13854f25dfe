// Jobs that release 0.1.0 left, whose exhaustive plans can no longer be loaded.
#include <gtest/gtest.h>

#include <future>

#include "host/base/errors.hpp"
#include "server/jobs/job_manager.hpp"
#include "tests/db/sample_rows.hpp"
#include "tests/db/test_database.hpp"

namespace zeroword::test {
namespace {

const std::string old_plan = "version=1 tile=64 inner_primes=2 shards=4 candidates=40 exact=1";
const Execution on_two_threads{.device = "cpu", .threads = 2};

// A job of four shards, of which the first is committed and the second is claimed. It has every other hit
// of its search, at a place that is wrong for all but a few.
class OldJob : public testing::TestWithParam<bool> {
 protected:
  OldJob() {
    for (std::size_t i = 0; i < all_hits.size(); i += 2) {
      found.push_back(all_hits[i]);
      found.back().place = {};
    }
    session.emplace(store.database(), id, "sieve", "cpu", long_lease);
    session->commit(claim_shards(*session, 1).value(), 10, found);
    held = claim_shards(*session, 1).value();
  }

  std::uint64_t results_in(const std::vector<Hit>& hits) const {
    std::uint64_t count = 0;
    for (const Hit& hit : hits) count += spec.hits_only ? 1 : hit.primes.size();
    return count;
  }

  static Watcher collector(std::vector<Integer>& values) {
    return {.on_hits =
                [&](auto rows) {
                  for (const HitRecord& row : rows) values.push_back(row.m);
                },
            .on_primes =
                [&](auto rows) {
                  for (const PrimeRecord& row : rows) values.push_back(row.p);
                }};
  }

  std::vector<Integer> stored_answer(const StopRule& rule) {
    std::vector<Integer> values;
    jobs.watch(jobs.submit(spec, on_two_threads, rule).job.id, collector(values), {}, rule);
    return values;
  }

  const Spec spec = resolve_spec({{"primes", "3..13"},
                                  {"word", "16"},
                                  {"m-bits", "100..130"},
                                  {"x", "any"},
                                  {"hits", GetParam() ? "true" : "false"}})
                        .spec;
  const Plan plan = Plan::make(spec);
  const std::vector<Hit> all_hits = Searcher(plan, on_two_threads, {}).search({0, plan.shards()});
  const DatabaseAddress address = fresh_database();
  Store store{address};
  JobManager jobs{store, {}, {.heartbeat = std::chrono::milliseconds(5)}};
  const JobId id = store.create_job({spec.canonical(), old_plan, spec.word, spec.hits_only, 4, 40, true});
  std::vector<Hit> found;
  std::optional<JobSession> session;
  Lease held;
};

TEST_P(OldJob, IsPlannedOnceKeepsItsResultsAndShutsOutItsOldWorker) {
  const JobRecord before = store.job(id);
  ASSERT_GT(before.settled_results, 10U);
  EXPECT_THROW(prepare_to_resume(store, before, {.device = "cuda"}, {}), Error);
  EXPECT_EQ(store.job(before.id).settled_results, before.settled_results);
  std::vector<std::future<Plan>> callers(3);
  for (auto& caller : callers)
    caller = std::async(std::launch::async, [&] { return prepare_to_resume(store, before, {}, {}).plan; });
  for (auto& caller : callers) EXPECT_EQ(caller.get().text(), plan.text());
  EXPECT_EQ(ask(address, "SELECT plan_revision FROM zeroword_data.searches"), "1");

  EXPECT_EQ(session->commit(held, 10, {}), CommitOutcome::stale);
  EXPECT_NE(error_of([&] { claim_shards(*session, 1); }).find("worker_has_current_plan"), std::string::npos);
  const JobRecord after = store.job(id);
  EXPECT_EQ(
      std::tuple(after.hits, after.primes, after.candidates, after.candidates_done, after.settled_results),
      std::tuple(before.hits, before.primes, plan.candidates(), 0U, 0U));
  EXPECT_EQ(ask(address, "SELECT count(*) FROM hits"), std::to_string(found.size()));
}

TEST_P(OldJob, ResumesInTheNewOrderAndCountsEachResultOnce) {
  session.reset();
  store.cancel_job(id);
  const StopRule most{.limit = results_in(found) + 1};
  std::vector<Integer> expected;
  jobs.stream(spec, on_two_threads, collector(expected), {}, most);
  EXPECT_EQ(stored_answer(most), expected);

  EXPECT_EQ(stored_answer({}).size(), results_in(all_hits));
  const JobRecord job = store.job(id);
  EXPECT_EQ(job.state, JobState::finished);
  EXPECT_EQ(job.candidates_done, plan.candidates());
  EXPECT_EQ(job.hits, all_hits.size());
  EXPECT_EQ(job.primes, spec.hits_only ? 0 : results_in(all_hits));
  EXPECT_EQ(job.settled_results, results_in(all_hits));
}

TEST_P(OldJob, KeepsItsPlanWhereItHasMetTheLimitOrIsFinished) {
  EXPECT_EQ(stored_answer({.limit = 3}).size(), 3U);
  session->commit(held, 10, {});
  ASSERT_EQ(session->commit(claim_shards(*session, 2).value(), 20, {}), CommitOutcome::finished);
  prepare_to_resume(store, store.job(id), {}, {});
  EXPECT_EQ(stored_answer({}).size(), results_in(found));
  EXPECT_EQ(store.plan_of(id), old_plan);
}

INSTANTIATE_TEST_SUITE_P(HitsOnly, OldJob, testing::Bool());

}  // namespace
}  // namespace zeroword::test
