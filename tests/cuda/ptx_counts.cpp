// Emulated: the PTX instructions that the sieve's threads execute for a candidate, at eight places of a
// search. A GPU's own count differs: ptxas joins and splits instructions, and a warp runs the branches of all
// its threads.
//
//   ptx_counts [PRIMES]        default 3..29
#include <fmt/core.h>

#include "cuda/search_engine.hpp"
#include "host/search/exhaustive/checked_engine.hpp"
#include "host/search/exhaustive/shard_space.hpp"
#include "tests/cuda/emulated_runtime.hpp"

namespace zeroword {
namespace {

void report_counts(const char* primes) {
  constexpr int kPlaces = 8;
  constexpr double kCandidatesInPlace = 1e8;
  const Plan plan = Plan::make(resolve_spec({{"primes", primes}}).spec);
  const CheckedEngine engine(plan, EngineKind::kSieve, cuda::GpuDevice(0, "emulated"));
  const std::uint64_t in_root = plan.space().shards_of_roots().lists.count;
  double candidates = 0;
  for (int place = 0; place < kPlaces; ++place) {
    const double before = static_cast<double>(plan.candidates()) * (place + 0.5) / kPlaces;
    const std::uint64_t first = (plan.take({0, plan.shards()}, before).end - 1) / in_root * in_root;
    const std::uint64_t end = plan.take({first, plan.shards()}, kCandidatesInPlace).end;
    const ShardRange roots{first, (end + in_root - 1) / in_root * in_root};
    engine.hits(roots);
    candidates += static_cast<double>(plan.candidates_in(roots));
  }
  fmt::print("emulated, over an estimated {:.3g} candidates of {}\n", candidates, plan.text());
  for (const auto& [kernel, instructions] : test::EmulatedRuntime::instructions()) {
    if (instructions > 0)
      fmt::print("{:9.3g} PTX instructions a candidate in {}\n",
                 static_cast<double>(instructions) / candidates, kernel);
  }
}

}  // namespace
}  // namespace zeroword

int main(int argc, char** argv) try {
  zeroword::report_counts(argc > 1 ? argv[1] : "3..29");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
