// Shards that end out of order and repeat each other's results, as endless engines' do.
#include <gtest/gtest.h>

#include "server/jobs/job_manager.hpp"
#include "server/jobs/result_stream.hpp"
#include "tests/db/sample_rows.hpp"
#include "tests/db/test_database.hpp"

namespace zeroword::test {
namespace {

Hit hit_at(std::uint64_t group, const char* m, const std::vector<int>& exponents) {
  Hit hit = sample_hit(Factors::from_text(m), exponents);
  hit.place.group = group;
  return hit;
}

// For each shard. 2^4*7-1 and 2^2*3-1 come twice.
std::vector<std::vector<Hit>> repeating_shards() {
  return {{hit_at(0, "11", {2})},
          {hit_at(1, "7", {4}), hit_at(1, "3", {2}), hit_at(1, "3", {2})},
          {hit_at(2, "5", {1}), hit_at(2, "7", {1, 4})}};
}
const std::vector<Integer> kPrimesByPlace{43, 11, 111, 9, 13};

Watcher collecting(std::vector<Integer>& primes) {
  return {.on_primes = [&primes](std::span<const PrimeRecord> rows) {
    for (const PrimeRecord& row : rows) primes.push_back(row.p);
  }};
}

TEST(Limits, StoredResultsCountOnceAtTheirLeastPlace) {
  Store store(fresh_database());
  const JobId id = sample_job(store, "spec", 4);
  JobSession session(store.database(), id, "lattice", "cpu", long_lease, {.may_repeat = true});
  const std::array leases{*claim_shards(session, 1), *claim_shards(session, 1), *claim_shards(session, 1)};
  for (const auto& [shard, settled] : {std::pair(2, 0U), std::pair(0, 1U), std::pair(1, 5U)}) {
    session.commit(leases.at(shard), 10, repeating_shards()[shard]);
    EXPECT_EQ(store.job(id).settled_results, settled);
  }
  EXPECT_EQ(store.job(id).hits, 4U);
  EXPECT_EQ(store.job(id).primes, 5U);

  std::vector<Integer> primes, hits;
  PageRequest request{.size = 2};
  do {
    const auto page = store.primes({.job = id, .by_place = true}, request);
    for (const PrimeRecord& row : page.rows) primes.push_back(row.p);
    request.token = page.next_token;
  } while (!request.token.empty());
  const JobId for_hits = store.create_job({"hits", "plan", 32, true, 3, 30});
  JobSession hit_session(store.database(), for_hits, "lattice", "cpu", long_lease, {.may_repeat = true});
  const std::array hit_leases{claim_shards(hit_session, 1), claim_shards(hit_session, 1),
                              claim_shards(hit_session, 1)};
  for (const int shard : {2, 0, 1})
    hit_session.commit(hit_leases.at(shard).value(), 10, repeating_shards()[shard]);
  do {
    const auto page = store.hits_by_place(for_hits, request);
    for (const HitRecord& row : page.rows) hits.push_back(row.m);
    request.token = page.next_token;
  } while (!request.token.empty());
  EXPECT_TRUE(primes == kPrimesByPlace);
  EXPECT_TRUE(hits == (std::vector<Integer>{11, 3, 7, 5}));
}

TEST(Limits, UnstoredResultsWaitForEarlierShards) {
  const Plan plan = Plan::make(
      resolve_spec({{"primes", "3..101"}, {"word", "32"}, {"engine", "sample"}, {"limit", "4"}}).spec);
  std::vector<Integer> primes;
  const Watcher watcher = collecting(primes);
  ResultStream stream(plan, {.limit = 4}, watcher);
  for (const auto& [shard, told] : {std::pair(2U, 0U), std::pair(0U, 1U), std::pair(1U, 4U)}) {
    stream.add({shard, shard + 1}, repeating_shards()[shard]);
    EXPECT_EQ(primes.size(), told);
  }
  EXPECT_TRUE(std::equal(primes.begin(), primes.end(), kPrimesByPlace.begin()));
  EXPECT_EQ(stream.hits(), 4U);
  EXPECT_EQ(stream.primes(), 5U);
}

TEST(Limits, AJobRunsUntilEveryRequestIsContent) {
  Store store(fresh_database());
  JobManager jobs(store, {}, {.heartbeat = std::chrono::milliseconds(5)});
  const Spec spec = resolve_spec({{"primes", "3..17"}, {"word", "22"}, {"x", "any"}}).spec;
  const Execution execution{.device = "cpu", .threads = 1};
  const JobId id = jobs.submit(spec, execution).job.id;
  jobs.submit(spec, execution, {.limit = 2});
  std::vector<Integer> primes;
  EXPECT_EQ(jobs.watch(id, collecting(primes), {}, StopRule{.limit = 2}).state, JobState::running);
  EXPECT_EQ(primes.size(), 2U);
  EXPECT_EQ(jobs.cancel(id).state, JobState::cancelled);
  const Submission again = jobs.submit(spec, execution, {.limit = 1});
  EXPECT_EQ(again.origin, JobOrigin::answered);
  EXPECT_EQ(again.job.state, JobState::stopped);
}

}  // namespace
}  // namespace zeroword::test
