// Primes are taken in groups. A group's kernels are built on every processor, then timed together on one,
// then unloaded, so memory does not grow with the number of primes.
#include "host/bench/benchmark.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>

#include "host/base/cores.hpp"
#include "host/base/machine_lock.hpp"
#include "host/base/stop_scope.hpp"
#include "host/bench/baseline.hpp"
#include "host/bench/device_bench.hpp"
#include "host/bench/estimate/rows.hpp"
#include "host/bench/library.hpp"
#include "host/bench/machine.hpp"
#include "host/bench/plan.hpp"
#include "host/bench/subject.hpp"
#include "host/number/flint_scope.hpp"

namespace zeroword {
namespace {

constexpr std::size_t kPrimesInGroup = 16;

using LoadedSet = std::vector<Subject>;

int builder_count(const std::vector<KernelSet>& sets) {
  // The compiler needs hundreds of megabytes for the C of the largest primes.
  const bool is_heavy = std::any_of(sets.begin(), sets.end(), [](const KernelSet& set) {
    return set.target->language == kernels::Language::kC && set.prime->p.bits() > 2048;
  });
  return std::min(usable_cores(), is_heavy ? 2 : 8);
}

// What `work` gives for each set.
template <class Work>
auto build_in_parallel(const std::vector<KernelSet>& sets, const std::stop_token& stop,
                       const MachineLock::OnWait& on_wait, const Work& work) {
  // The compiler would disturb the measurements of others.
  const MachineLock lock(MachineLock::Purpose::kWork, stop, on_wait);
  std::vector<decltype(work(sets.front()))> loaded(sets.size());
  std::atomic<std::size_t> next = 0;
  const auto build = [&] {
    const FlintScope flint;
    const StopScope scope(stop);
    try {
      for (std::size_t i = next++; i < sets.size() && !stop.stop_requested(); i = next++) {
        loaded[i] = work(sets[i]);
      }
    } catch (...) {
      next = sets.size();
      // A compiler that was stopped has not failed.
      if (!stop.stop_requested()) throw;
    }
  };
  std::vector<std::future<void>> builders(builder_count(sets));
  for (std::future<void>& builder : builders) builder = std::async(std::launch::async, build);
  for (std::future<void>& builder : builders) builder.get();
  if (stop.stop_requested()) throw Interrupted();
  return loaded;
}

// `timings` has one entry for each subject.
void append_rows(std::vector<Measurement>& rows, const KernelSet& set, const LoadedSet& loaded,
                 std::span<const Timing> timings, const Timing& baseline) {
  const Timing* fastest = nullptr;
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    if (loaded[i].row.is_comparison()) continue;
    if (fastest == nullptr || timings[i].mean < fastest->mean) fastest = &timings[i];
  }
  const double lanes = set.target->lanes;
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    if (i >= set.always_reported && &timings[i] != fastest) continue;
    Measurement& row = rows.emplace_back(loaded[i].row);
    row.ns = timings[i].mean / lanes;
    row.ns_low = timings[i].low / lanes;
    row.ns_high = timings[i].high / lanes;
    row.baseline_ns = baseline.mean;
  }
}

std::vector<Measurement> measure_group(const std::vector<KernelSet>& sets, const kernels::KernelCache& cache,
                                       Timer& timer, const std::stop_token& stop,
                                       const MachineLock::OnWait& on_wait) {
  if (sets.empty()) return {};
  LibraryShelf shelf(cache);
  const std::vector<LoadedSet> loaded = build_in_parallel(sets, stop, on_wait, [&](const KernelSet& set) {
    return set.recipes.empty() ? LoadedSet{shelf.subject(set)} : load_subjects(cache, set);
  });

  std::vector<Contestant> contestants;
  std::vector<std::size_t> first(sets.size());
  std::vector<std::size_t> baseline(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const KernelSet& set = sets[i];
    const bool shares_baseline = i > 0 && set.prime == sets[i - 1].prime && set.op == sets[i - 1].op;
    baseline[i] = shares_baseline ? baseline[i - 1] : contestants.size();
    if (!shares_baseline) contestants.push_back({set.op + " GMP", {gmp_chain(set.op, set.prime->p)}});
    first[i] = contestants.size();
    const std::string family = set.op + " " + std::string(set.target->name);
    for (const Subject& subject : loaded[i]) contestants.push_back({family, subject.placements});
  }
  const MachineLock lock(MachineLock::Purpose::kMeasurement, stop, on_wait);
  const std::vector<Timing> timings = timer.time(contestants, stop);

  std::vector<Measurement> rows;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    append_rows(rows, sets[i], loaded[i], std::span(timings).subspan(first[i]), timings[baseline[i]]);
  }
  return rows;
}

}  // namespace

std::vector<Measurement> run_benchmark(const BenchRequest& request, const BenchCallback& on_progress,
                                       const std::stop_token& stop) {
  validate(request);
  const std::size_t total = request.primes.size();
  if (total == 0) return {};
  const BenchPlan plan(request);
  const kernels::KernelCache cache;
  const std::string machine = machine_name();
  const Estimators estimators(plan);
  Timer timer;
  // Estimates are not compared within a group, and take long enough to be reported and stored often.
  const bool times =
      std::ranges::any_of(plan.venues(), [](const Venue& venue) { return venue.core == nullptr; });
  const std::size_t group_size = times || plan.venues().empty() ? kPrimesInGroup : kPrimesInGroup / 4;

  std::vector<Measurement> rows;
  std::set<std::string> told;
  const auto tell_once = [&](const std::string& note) {
    if (on_progress && told.insert(note).second) on_progress({.note = note});
  };
  const auto on_wait = [&](const std::string& holder) { tell_once("waiting for " + holder); };
  if (const auto defect = MachineLock::defect()) tell_once(*defect);
  if (on_progress) on_progress({0, total});
  for (std::size_t done = 0; done < total;) {
    const std::size_t size = std::min(group_size, total - done);
    BenchProgress progress{done + size, total};
    const std::span group = std::span(request.primes).subspan(done, size);
    std::vector<KernelSet> timed, estimated;
    for (const BenchPrime& prime : group) {
      for (KernelSet& set : plan.kernel_sets(prime))
        (set.core == nullptr ? timed : estimated).push_back(std::move(set));
    }
    progress.rows = measure_group(timed, cache, timer, stop, on_wait);
    append_device_rows(progress.rows, request, group, timer, stop);
    done += size;
    for (Measurement& row : progress.rows) row.machine = machine;
    if (!estimated.empty()) {
      const auto estimate = [&](const KernelSet& set) { return estimators.rows(cache, set); };
      for (const std::vector<Measurement>& more : build_in_parallel(estimated, stop, on_wait, estimate))
        progress.rows.insert(progress.rows.end(), more.begin(), more.end());
    }
    rows.insert(rows.end(), progress.rows.begin(), progress.rows.end());
    if (on_progress) on_progress(progress);
  }
  return rows;
}

}  // namespace zeroword
