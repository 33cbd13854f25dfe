// The yield of engine `sample` on one thread, in CPU time (on a GPU, wall time), beside its estimate.
// Usage: sample_rates SECONDS [FLAG=VALUE…]. It stops at that time, or after limit=N primes.
#include <fmt/core.h>

#include <ctime>
#include <set>

#include "cuda/devices.hpp"
#include "host/base/stopwatch.hpp"
#include "host/number/form.hpp"
#include "host/search/searcher.hpp"

namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void measure(double seconds, zeroword::SpecFlags flags) {
  using namespace zeroword;
  const std::string device = flags.extract("device").mapped();
  const std::size_t limit = std::stoul(flags.at("limit"));
  const Plan plan = Plan::make(resolve_spec(flags).spec);
  const Searcher searcher(plan, {.device = device, .threads = 1}, cuda::find_devices);
  fmt::print("{} on {}, ready after {:.2f} s\n", plan.text(), searcher.device(), cpu_seconds());

  fmt::print("estimated: {:.3g} trials for a prime\n", 1 / plan.partition().primes_in_weight());

  std::set<Integer> hits;
  std::size_t primes = 0;
  std::uint64_t shards = 0;
  const std::uint64_t step = searcher.on_cpu() ? 1 : 1024;
  const Stopwatch watch;
  const auto elapsed = [&] { return searcher.on_cpu() ? cpu_seconds() : watch.seconds(); };
  for (; elapsed() < seconds && primes < limit; shards += step) {
    for (const Hit& hit : searcher.search({shards, shards + step})) {
      if (!hits.insert(hit.m).second) continue;
      for (const ProvedExponent& prime : hit.primes) {
        ++primes;
        fmt::print("{:6.1f} s  {}\n", elapsed(), expression_of(prime.x, hit.factors, plan.spec().sign));
      }
    }
  }
  const auto trials = static_cast<double>(plan.partition().weight_before(shards));
  const double estimate = trials * plan.partition().hits_in_weight(), spent = elapsed();
  fmt::print("{:.1f} s, {:.3g} trials/s; {} hits, {:.2f} of the estimate; {} primes, estimated {:.2f}\n",
             spent, trials / spent, hits.size(), static_cast<double>(hits.size()) / estimate, primes,
             trials * plan.partition().primes_in_weight());
}

}  // namespace

int main(int count, char** arguments) try {
  zeroword::SpecFlags flags{{"primes", "3..509"}, {"word", "64"},    {"x", "384"},
                            {"engine", "sample"}, {"device", "cpu"}, {"limit", "1000000"}};
  for (int i = 2; i < count; ++i) {
    const std::string argument = arguments[i];
    flags[argument.substr(0, argument.find('='))] = argument.substr(argument.find('=') + 1);
  }
  measure(count > 1 ? std::stod(arguments[1]) : 30, flags);
} catch (const std::exception& error) {
  fmt::print(stderr, "sample_rates: {}\n", error.what());
  return 1;
}
