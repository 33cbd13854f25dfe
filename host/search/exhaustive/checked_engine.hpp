// An engine on a device, with the checks that keep it from losing a hit unnoticed.
#pragma once

#include "host/search/exhaustive/engine.hpp"
#include "host/search/plan.hpp"
#include "host/search/results.hpp"

namespace zeroword {

class CheckedEngine {
 public:
  // `capacity` is the number of flags that one launch can return.
  CheckedEngine(Plan plan, EngineKind kind, const Device& device, std::size_t capacity = 1 << 20);
  CheckedEngine(const CheckedEngine&) = delete;
  CheckedEngine& operator=(const CheckedEngine&) = delete;

  EngineKind kind() const { return workload_.launch.engine; }

  // The hits of the range, ascending, without their primes. A launch that overflows its output is split
  // and redone, and every launch must cover exactly what the planner counts. Thread-safe.
  std::vector<Hit> hits(ShardRange range, const std::stop_token& stop = {}) const;

  // At the middle of the search: 1 for `direct`.
  double candidates_for_one_covered() const;
  // Candidates a second on one calling thread, from a trial of about `seconds` at each of `places` places.
  double measure_rate(double seconds, int places) const;

 private:
  void collect(ShardRange range, std::size_t capacity, std::vector<Hit>& hits,
               const std::stop_token& stop) const;

  Plan plan_;
  Workload workload_;
  std::string device_name_;
  std::unique_ptr<Engine> engine_;
  std::size_t capacity_;
};

}  // namespace zeroword
