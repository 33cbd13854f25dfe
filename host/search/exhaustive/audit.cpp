#include "host/search/exhaustive/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"
#include "host/search/cpu_device.hpp"

namespace zeroword {

Audit::Audit(Plan plan, EngineKind audited)
    : plan_(std::move(plan)),
      auditor_(plan_, audited == EngineKind::kSieve ? EngineKind::kDirect : EngineKind::kSieve,
               *fastest_cpu_device()) {}

void Audit::check(ShardRange range, const std::vector<Hit>& hits, double seconds,
                  const std::stop_token& stop) {
  {
    const std::lock_guard lock(mutex_);
    allowance_ += seconds / 100;
    if (allowance_ < 0) return;
  }
  const Stopwatch watch;
  // Drawn by candidates, so that the sample is not mostly of nearly empty shards.
  std::mt19937_64 random(range.first);
  const double place =
      std::uniform_real_distribution()(random) * static_cast<double>(plan_.candidates_in(range));
  const std::uint64_t shard = std::min(plan_.take(range, place).end, range.end - 1);
  for (const Hit& hit : auditor_.hits({shard, shard + 1}, stop)) {
    if (!std::binary_search(hits.begin(), hits.end(), hit,
                            [](const Hit& a, const Hit& b) { return a.m < b.m; })) {
      throw Error(fmt::format(
          "the engine or its device is faulty: it missed m = {}, which engine {} finds in shard {}",
          hit.factors.text(), name_of(auditor_.kind()), shard));
    }
  }
  const std::lock_guard lock(mutex_);
  allowance_ -= watch.seconds();
}

}  // namespace zeroword
