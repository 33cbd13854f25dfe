// Redoes a sample of the shards with the other engine, on the CPU.
#pragma once

#include <mutex>

#include "host/search/exhaustive/checked_engine.hpp"

namespace zeroword {

class Audit {
 public:
  Audit(Plan plan, EngineKind audited);

  // Takes the hits that a range gave in so many seconds. While audits have cost less than a hundredth of
  // the search, one shard of it is redone; throws Error where that finds a hit which the range lacks.
  void check(ShardRange range, const std::vector<Hit>& hits, double seconds, const std::stop_token& stop);

 private:
  Plan plan_;
  CheckedEngine auditor_;
  std::mutex mutex_;
  double allowance_ = 0;  // seconds
};

}  // namespace zeroword
