// --limit and --time: when a request is content with a search that has not finished.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "host/base/stopwatch.hpp"

namespace zeroword {

struct StopRule {
  std::optional<std::uint64_t> limit;
  std::optional<double> seconds;
};

// What is left of a StopRule.
struct Remaining {
  double results = std::numeric_limits<double>::infinity();
  double seconds = std::numeric_limits<double>::infinity();
};

// A rule, from the moment when it began to count. A limit counts the settled results: those that no shard
// still to do can precede.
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

}  // namespace zeroword
