// Redoes a sample of the shards with the other engine, on the CPU.
#pragma once

#include <mutex>

#include "host/search/exhaustive/checked_engine.hpp"

namespace zeroword {

class Audit {
 public:
  Audit(Plan plan, EngineKind audited);

  // Takes the hits that a range gave in so many seconds. Where audits stay within a hundredth of the search,
  // some shards of it are redone; throws Error where that finds a hit which the range lacks.
  void check(ShardRange range, const std::vector<Hit>& hits, double seconds, const std::stop_token& stop);

 private:
  Plan plan_;
  CheckedEngine auditor_;
  std::mutex mutex_;
  double allowance_ = 0.01;  // seconds
};

}  // namespace zeroword
