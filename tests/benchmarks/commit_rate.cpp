// How many ranges a second one job can lease and commit, from workers that do nothing else. Before
// that, the processor time for each hit of a large range, as from a GPU.
// Usage: commit_rate [URL], where URL is an empty database to fill. By default it is a new private server.
#include <fmt/core.h>

#include <ctime>
#include <fstream>
#include <future>
#include <random>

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
        session(database, job, "none", "none", test::long_lease) {}

  void do_range(int hits) {
    const std::optional<Lease> lease = test::claim_shards(session, 1);
    if (!lease) throw Error("a worker got no range");
    session.commit(*lease, 1, hits_of(lease->range.first, hits));
  }

  Database database;
  JobSession session;
};

// Of a server's sessions. Other load on the machine disturbs it less than it does the clock.
double processor_seconds(pid_t server) {
  double seconds = 0;
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", server));
  for (pid_t child = 0; children >> child;) {
    double nanoseconds = 0;
    std::ifstream(fmt::format("/proc/{}/schedstat", child)) >> nanoseconds;
    seconds += nanoseconds / 1e9;
  }
  return seconds;
}

// `server` is 0 where its process is not known.
void measure_row(Store& store, pid_t server, int workers, int hits) {
  const std::string spec = fmt::format("commit_rate: {} workers, {} hits", workers, hits);
  if (store.find_job(spec)) throw Error("this database has been measured already; give an empty one");
  const JobId job = test::sample_job(store, spec, 1 << 30);
  const std::string url = store.database().url();
  std::vector<std::unique_ptr<Task>> tasks(workers);
  for (auto& task : tasks) task = std::make_unique<Task>(url, job);
  // A session's first range also opens a connection, and fills its caches.
  for (const auto& task : tasks) task->do_range(hits);

  const double processor_before = processor_seconds(server);
  const Stopwatch watch;
  const auto work = [&](Task* task) {
    std::uint64_t ranges = 0;
    for (; watch.seconds() < kSeconds; ++ranges) task->do_range(hits);
    return ranges;
  };
  std::vector<std::future<std::uint64_t>> counts;
  counts.reserve(tasks.size());
  for (const auto& task : tasks) counts.push_back(std::async(std::launch::async, work, task.get()));
  std::uint64_t ranges = 0;
  for (auto& count : counts) ranges += count.get();
  const double seconds = watch.seconds();
  const double processor = processor_seconds(server) - processor_before;

  const JobRecord stored = store.job(job);
  const std::uint64_t all = ranges + workers;
  if (stored.candidates_done != all || stored.hits != all * hits) throw Error("a commit was lost");
  const auto count = static_cast<double>(ranges);
  fmt::print("{:12} {:7} {:8.0f} {:>19}\n", hits, workers, count / seconds,
             server == 0 ? "" : fmt::format("{:.2f}", 1000 * processor / count));
}

// The hits are of the paper's size, and in no order of m.
void measure_large_ranges(Store& store, pid_t server, int hits_for_prime) {
  constexpr int kRanges = 10, kHits = 2000;
  Task task(store.database().url(),
            test::sample_job(store, fmt::format("commit_rate: {}", hits_for_prime), 99));
  task.do_range(1);
  std::mt19937_64 random(hits_for_prime);
  double in_worker = 0;
  const double server_before = processor_seconds(server);
  for (int range = 0; range < kRanges; ++range) {
    const std::optional<Lease> lease = test::claim_shards(task.session, 1);
    if (!lease) throw Error("a worker got no range");
    std::vector<Hit> hits;
    for (int i = 0; i < kHits; ++i) {
      Factors m;
      for (const int prime : {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37})
        m.multiply(prime, static_cast<int>(random() % (prime < 17 ? 50 : 7)));
      hits.push_back(test::sample_hit(m, i % hits_for_prime == 0 ? std::vector{416} : std::vector<int>()));
      hits.back().zero_words = {5};
      hits.back().place = Place{lease->range.first};
    }
    const std::clock_t start = std::clock();
    task.session.commit(*lease, 1, hits);
    in_worker += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  const double scale = 1e6 / (kRanges * kHits);
  fmt::print("{:16} {:17.1f} {:>17}\n", hits_for_prime, scale * in_worker,
             server == 0 ? "" : fmt::format("{:.1f}", scale * (processor_seconds(server) - server_before)));
}

void measure_commits(const std::string& url) {
  const test::TemporaryHome home("home", std::filesystem::temp_directory_path());
  Store store({url, home.path()});
  store.database().url();
  fmt::print("hits for a prime worker's us a hit server's us a hit\n");
  for (const int hits_for_prime : {150, 5})
    measure_large_ranges(store, url.empty() ? home.server_process() : 0, hits_for_prime);
  fmt::print("hits a range workers ranges/s server's ms a range\n");
  for (const int hits : {0, 20}) {
    for (const int workers : {1, 4, 16, 64})
      measure_row(store, url.empty() ? home.server_process() : 0, workers, hits);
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
