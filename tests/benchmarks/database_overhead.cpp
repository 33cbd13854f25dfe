// What the database costs: one search with a new private server against the same with --no-store.
// Both run at once, on one thread each, so that a machine whose speed drifts treats them alike.
// Usage: database_overhead [FLAG VALUE]…, with the spec's flags without their dashes: primes 3..19
#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>
#include <fstream>
#include <future>

#include "host/base/errors.hpp"
#include "server/jobs/job_manager.hpp"
#include "tests/db/test_database.hpp"

namespace zeroword {
namespace {

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Of this process, which other load on the machine disturbs less than it does the clock.
// Of a process and its children, with the pages that they share counted once.
double megabytes_of(pid_t process) {
  double kilobytes = 0;
  std::ifstream memory(fmt::format("/proc/{}/smaps_rollup", process));
  for (std::string word; memory >> word && word != "Pss:";) continue;
  memory >> kilobytes;
  double total = kilobytes / 1024;
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", process));
  for (pid_t child = 0; children >> child;) total += megabytes_of(child);
  return total;
}

// A session reports its time when it ends, so the server is stopped first. Needs PostgreSQL 14.
std::string server_seconds(Store& store, const test::TemporaryHome& home) {
  store.database().stop();
  return test::ask(home.address(), "SELECT round(sum(active_time)::numeric / 1000, 2) FROM pg_stat_database");
}

void compare(const Spec& spec) {
  const test::TemporaryHome home("home", std::filesystem::temp_directory_path());
  Store store(home.address());
  JobManager jobs(store, {});
  const Execution execution{.device = "cpu", .threads = 1};
  Watcher watcher{.on_hits = [](auto) {}, .on_primes = [](auto) {}};

  JobRecord job;
  const double creation = seconds_of([&] { store.database().url(); });
  auto unstored = std::async(std::launch::async, [&, watcher] {
    return seconds_of([&] { jobs.stream(spec, execution, watcher); });
  });
  double server_megabytes = 0;
  watcher.on_progress = [&, reports = 0](const JobRecord& seen) mutable {
    // Reading it costs more than the commits do, so only now and then.
    if (++reports % 20 != 0 && seen.state == JobState::running) return;
    server_megabytes = std::max(server_megabytes, megabytes_of(home.server_process()));
  };
  const double with = seconds_of([&] { job = jobs.watch(jobs.submit(spec, execution).job.id, watcher); });
  const double without = unstored.get();
  if (job.state != JobState::finished) throw Error(job.error);

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{}\n{} hits, {} primes\n", job.spec, job.hits, job.primes);
  fmt::print(
      "--no-store {:.2f} s; stored {:.2f} s; ratio {:.3f} (target 1.10); creating the server {:.2f} s\n",
      without, with, with / without, creation);
  fmt::print("time in PostgreSQL, with its waits for the disk: {} s\n", server_seconds(store, home));
  fmt::print("peak memory: {} MB here and {:.0f} MB in PostgreSQL (target 500 MB in all)\n",
             usage.ru_maxrss / 1024, server_megabytes);
}

}  // namespace
}  // namespace zeroword

int main(int count, char** arguments) try {
  zeroword::SpecFlags flags;
  for (int i = 1; i + 1 < count; i += 2) flags[arguments[i]] = arguments[i + 1];
  if (flags.empty()) flags = {{"primes", "3..19"}, {"m-bits", "353..400"}};
  zeroword::compare(zeroword::resolve_spec(flags).spec);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
