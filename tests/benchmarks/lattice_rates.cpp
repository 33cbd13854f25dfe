// Distinct hits and proved primes a second of engine lattice, on one thread, planning included.
//
//   lattice_rates SECONDS PEER_PRIMES_A_SECOND FLAG=VALUE...
//   lattice_rates 2 1.3 primes=3..73 word=64 free-words=1 x=384 bits=758..766
//
// A peer's rate of 0 prints no ratio. With limit=N, it stops after N primes and prints the cheapest.
#include <fmt/core.h>

#include <ctime>
#include <map>
#include <set>

#include "host/number/form.hpp"
#include "host/search/searcher.hpp"

namespace zeroword {
namespace {

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void measure(const SpecFlags& flags, double seconds, double peer) {
  const double start = processor_seconds();
  const Spec spec = resolve_spec(flags).spec;
  const Searcher searcher(Plan::make(spec), {.threads = 1}, {});
  const double planning = processor_seconds() - start;
  const std::size_t limit = flags.contains("limit") ? std::stoul(flags.at("limit")) : SIZE_MAX;

  std::set<Integer> hits;
  std::multimap<Integer, std::string> primes;
  std::uint64_t shard = 0, repeats = 0;
  for (; processor_seconds() - start < seconds && primes.size() < limit; ++shard) {
    for (const Hit& hit : searcher.search({shard, shard + 1})) {
      if (!hits.insert(hit.m).second) {
        ++repeats;
        continue;
      }
      for (const ProvedExponent& prime : hit.primes) {
        primes.emplace(hit.factors.cost(), fmt::format("{} ({} bits, prime {} found, shard {})",
                                                       expression_of(prime.x, hit.factors, spec.sign),
                                                       prime.x + hit.m.bits(), primes.size() + 1, shard));
      }
    }
  }
  const double spent = processor_seconds() - start, rate = static_cast<double>(primes.size()) / spent;
  fmt::print(
      "{:.2f} s ({:.2f} planning), {} shards: {} hits, {} repeats, {} primes; {:.1f} hits/s, {:.2f} "
      "primes/s\n",
      spent, planning, shard, hits.size(), repeats, primes.size(), static_cast<double>(hits.size()) / spent,
      rate);
  if (peer > 0) fmt::print("{:.1f} times the peer\n", rate / peer);
  if (limit != SIZE_MAX && !primes.empty())
    fmt::print("cost {}: {}\n", primes.begin()->first.decimal(), primes.begin()->second);
}

}  // namespace
}  // namespace zeroword

int main(int count, char** arguments) try {
  if (count < 4)
    throw std::invalid_argument("usage: lattice_rates SECONDS PEER_PRIMES_A_SECOND FLAG=VALUE...");
  zeroword::SpecFlags flags{{"engine", "lattice"}};
  for (int index = 3; index < count; ++index) {
    const std::string flag = arguments[index];
    flags[flag.substr(0, flag.find('='))] = flag.substr(flag.find('=') + 1);
  }
  zeroword::measure(flags, std::stod(arguments[1]), std::stod(arguments[2]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
