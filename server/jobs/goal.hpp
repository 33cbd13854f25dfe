// --limit and --time: when a request is content with a search that has not finished.
#pragma once

#include <cstdint>
#include <optional>

#include "host/base/stopwatch.hpp"
#include "host/search/pacer.hpp"

namespace zeroword {

struct StopRule {
  std::optional<std::uint64_t> limit;
  std::optional<double> seconds;
};

// A rule, from the moment when it began to count.
class Goal {
 public:
  explicit Goal(const StopRule& rule) : rule_(rule) {}

  Remaining remaining(std::uint64_t settled_results) const {
    Remaining left;
    if (rule_.limit) left.results = static_cast<double>(*rule_.limit) - static_cast<double>(settled_results);
    if (rule_.seconds) left.seconds = *rule_.seconds - watch_.seconds();
    return left;
  }
  bool is_met(std::uint64_t settled_results) const {
    const Remaining left = remaining(settled_results);
    return left.results <= 0 || left.seconds <= 0;
  }

 private:
  StopRule rule_;
  Stopwatch watch_;
};

// Whether the results are told in the order of their places.
inline bool is_ordered(const Spec& spec, const StopRule& rule) {
  return rule.limit || spec.cofactor || spec.order == Order::kSize;
}

// Whether an m or a p may be found more than once.
inline bool may_repeat(const Spec& spec) { return spec.method != Method::kExhaustive; }

inline double results_per_candidate(const Plan& plan) {
  const auto weight = static_cast<double>(plan.partition().weight_before(plan.shards()));
  return plan.candidates() == 0 ? 0
                                : results_in_weight(plan) * weight / static_cast<double>(plan.candidates());
}

}  // namespace zeroword
