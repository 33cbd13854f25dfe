// Turns ranges of shards into checked hits and proved primes, by whichever method.
#pragma once

#include "host/search/plan.hpp"

namespace zeroword {

// Finder (method.hpp) documents the members.
class Searcher {
 public:
  Searcher(const Plan& plan, const Execution& execution, const Accelerators& accelerators);

  std::string engine() const { return finder_->engine(); }
  std::string device() const { return finder_->device(); }
  bool on_cpu() const { return finder_->on_cpu(); }
  std::vector<std::string> notes() const { return finder_->notes(); }

  // How many threads should call search() at once. On a GPU they take turns at the device, and prove
  // their primes while another's range runs.
  int workers() const { return workers_; }

  std::vector<Hit> search(ShardRange range, const std::stop_token& stop = {}) const {
    return finder_->search(range, stop);
  }
  Forecast forecast() const;

 private:
  std::unique_ptr<Finder> finder_;
  int workers_;
};

}  // namespace zeroword
