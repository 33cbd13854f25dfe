// All primes c·2^x − 1 with odd c up to a bound, proved, against a loop over PARI/GP's ispseudoprime. One
// thread each, by CPU time; the two sets must be equal.
//
//     cofactor_search [LAST_COFACTOR [A..B]]      by default 4095 and 240..520
#include <fmt/core.h>
#include <sys/resource.h>

#include <cinttypes>
#include <cstdio>
#include <set>

#include "host/base/errors.hpp"
#include "host/search/searcher.hpp"

namespace zeroword {
namespace {

using Primes = std::set<std::pair<std::uint64_t, int>>;  // c and x

double cpu_seconds(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

Primes search(std::int64_t last, Range x) {
  const Plan plan =
      Plan::make(resolve_spec({{"cofactor", fmt::format("1..{}", last)}, {"x", x.text()}}).spec);
  const Searcher searcher(plan, {}, {});
  Primes primes;
  for (std::uint64_t shard = 0; shard < plan.shards(); ++shard) {
    for (const Hit& hit : searcher.search({shard, shard + 1})) {
      for (const ProvedExponent& prime : hit.primes) primes.emplace(hit.m.low_word(), prime.x);
    }
  }
  return primes;
}

Primes ask_gp(std::int64_t last, Range x) {
  const std::string command = fmt::format(
      R"(echo 'forstep(c=1,{},2,for(x={},{},if(ispseudoprime((c<<x)-1),print(c," ",x))))' | gp -q -f -D nbthreads=1)",
      last, x.low, x.high);
  FILE* output = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): only numbers vary
  if (output == nullptr) throw Error("cannot start a shell");
  Primes primes;
  std::uint64_t cofactor = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the lists are compared afterwards
  for (int exponent = 0; std::fscanf(output, "%" SCNu64 " %d", &cofactor, &exponent) == 2;)
    primes.emplace(cofactor, exponent);
  if (pclose(output) != 0) throw Error("gp failed: install pari-gp");
  return primes;
}

int compare(const char* last_text, const char* x_text) {
  const std::int64_t last = parse_whole_number(last_text, "LAST_COFACTOR", {1, 1 << 30});
  const Range x = parse_range(x_text, "A..B", {1, 8000});
  const Primes ours = search(last, x);
  const double our_seconds = cpu_seconds(RUSAGE_SELF);
  fmt::print("zeroword: {} proved primes in {:.2f} s\n", ours.size(), our_seconds);
  const Primes theirs = ask_gp(last, x);
  const double their_seconds = cpu_seconds(RUSAGE_CHILDREN);
  fmt::print("PARI/GP: {} probable primes in {:.2f} s\n", theirs.size(), their_seconds);
  fmt::print("{}; {:.2f}x\n", ours == theirs ? "the same set" : "THE SETS DIFFER",
             their_seconds / our_seconds);
  return ours == theirs ? 0 : 1;
}

}  // namespace
}  // namespace zeroword

int main(int count, char** arguments) {
  try {
    return zeroword::compare(count > 1 ? arguments[1] : "4095", count > 2 ? arguments[2] : "240..520");
  } catch (const zeroword::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
