#include "host/search/run/pacer.hpp"

#include <algorithm>

namespace zeroword {
namespace {

constexpr double kRangeSeconds = 2;
constexpr double kShortestSeconds = 0.03;   // well above the cost of a commit
constexpr double kMostGrowth = 16;          // from one range to the next, in case the rate was a fluke
constexpr double kMostHitsInRange = 30000;  // bounds the memory, and the size of a transaction

}  // namespace

double results_in_weight(const Plan& plan) {
  return plan.spec().hits_only ? plan.partition().hits_in_weight() : plan.partition().primes_in_weight();
}

double results_per_candidate(const Plan& plan) {
  const auto weight = static_cast<double>(plan.partition().weight_before(plan.shards()));
  return plan.candidates() == 0 ? 0
                                : results_in_weight(plan) * weight / static_cast<double>(plan.candidates());
}

// Amounts of work are the plan's weights, which count an empty shard too.
ShardRange Pacer::next(ShardRange available, Remaining remaining) const {
  if (rate_ == 0) return {available.first, available.first + 1};
  double work = std::min(rate_ * kRangeSeconds, last_work_ * kMostGrowth);
  if (workers_ > 1) {
    work = std::min(work, std::max(work_in(available) / (2 * workers_), rate_ * kShortestSeconds));
  }
  // A range is finished however early in it the limit is met, and lost where the time runs out.
  const double to_limit = remaining.results / std::max(results_in_weight_, 1e-300) / (2 * workers_);
  work =
      std::min(work, std::max(std::min(to_limit, rate_ * remaining.seconds / 2), rate_ * kShortestSeconds));
  const double density = plan_.partition().hits_in_weight();
  return plan_.take(available, work * density > kMostHitsInRange ? kMostHitsInRange / density : work);
}

void Pacer::record(ShardRange range, double seconds) {
  last_work_ = work_in(range);
  rate_ = last_work_ / std::max(seconds, 1e-6);
}

double Pacer::work_in(ShardRange range) const {
  return static_cast<double>(plan_.partition().weight_before(range.end) -
                             plan_.partition().weight_before(range.first));
}

}  // namespace zeroword
