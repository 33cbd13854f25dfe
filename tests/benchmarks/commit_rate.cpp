// How many ranges a second one job can lease and commit, from workers that do nothing else.
// Usage: commit_rate [URL], where URL is an empty database to fill. By default it is a new private server.
#include <fmt/core.h>

#include <future>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"
#include "tests/db/sample_rows.hpp"
#include "tests/db/test_database.hpp"

namespace zeroword {
namespace {

constexpr double kSeconds = 1.5;

// Of about 400 bits, and different for every shard. One in ten has a prime.
std::vector<Hit> hits_of(std::uint64_t shard, int count) {
  std::vector<Hit> hits;
  for (int i = 0; i < count; ++i) {
    const std::string factors =
        fmt::format("3^{}*5^{}*7^{}*11^{}", 1 + shard % 128, 1 + shard / 128 % 64, 1 + shard / 8192, 20 + i);
    hits.push_back(
        test::sample_hit(Factors::from_text(factors), i % 10 == 0 ? std::vector{384} : std::vector<int>()));
    hits.back().place = Place{shard};
  }
  return hits;
}

// With the connections of `zeroword worker`: one for leases and one for commits.
struct Task {
  Task(const std::string& url, JobId job)
      : database({.url = url, .shared_connections = 1}),
        session(database, job, "none", "none", test::long_lease) {
    database.with_connection([](Connection&) {});
  }

  Database database;
  JobSession session;
};

double ranges_a_second(Store& store, int workers, int hits) {
  const std::string spec = fmt::format("commit_rate: {} workers, {} hits", workers, hits);
  if (store.find_job(spec)) throw Error("this database has been measured already; give an empty one");
  const JobId job = test::sample_job(store, spec, 1 << 30);
  const std::string url = store.database().url();
  std::vector<std::unique_ptr<Task>> tasks(workers);
  for (auto& task : tasks) task = std::make_unique<Task>(url, job);

  const Stopwatch watch;
  const auto work = [&](Task* task) {
    std::uint64_t ranges = 0;
    for (; watch.seconds() < kSeconds; ++ranges) {
      const std::optional<Lease> lease = test::claim_shards(task->session, 1);
      if (!lease) throw Error("a worker got no range");
      task->session.commit(*lease, 1, hits_of(lease->range.first, hits));
    }
    return ranges;
  };
  std::vector<std::future<std::uint64_t>> counts;
  counts.reserve(tasks.size());
  for (const auto& task : tasks) counts.push_back(std::async(std::launch::async, work, task.get()));
  std::uint64_t ranges = 0;
  for (auto& count : counts) ranges += count.get();
  const double seconds = watch.seconds();

  const JobRecord stored = store.job(job);
  if (stored.candidates_done != ranges || stored.hits != ranges * hits) throw Error("a commit was lost");
  return static_cast<double>(ranges) / seconds;
}

void measure_commits(const std::string& url) {
  const test::TemporaryHome home("home", std::filesystem::temp_directory_path());
  Store store({url, home.path()});
  fmt::print("ranges leased and committed a second\n{:>7} {:>9} {:>19}\n", "workers", "no hits",
             "20 hits, 2 primes");
  for (const int workers : {1, 4, 16, 64}) {
    const double bare = ranges_a_second(store, workers, 0);
    fmt::print("{:7} {:9.0f} {:19.0f}\n", workers, bare, ranges_a_second(store, workers, 20));
  }
}

}  // namespace
}  // namespace zeroword

int main(int count, char** arguments) try {
  zeroword::measure_commits(count > 1 ? arguments[1] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
