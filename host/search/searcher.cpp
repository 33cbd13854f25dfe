#include "host/search/searcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/base/cores.hpp"
#include "host/base/errors.hpp"

namespace zeroword {

Searcher::Searcher(const Plan& plan, const Execution& execution, const Accelerators& accelerators) {
  constexpr int kMostThreads = 1024;
  if (execution.threads < 0 || execution.threads > kMostThreads) {
    throw InputError(
        fmt::format("--threads: {} is outside the limit 1..{}", execution.threads, kMostThreads));
  }
  finder_ = plan.partition().make_finder(plan, execution, accelerators);
  // A GPU needs a second thread, or it would idle while the first proves primes.
  workers_ = execution.threads != 0 ? execution.threads : std::max(usable_cores(), on_cpu() ? 1 : 2);
}

Forecast Searcher::forecast() const { return finder_->forecast(std::min(workers_, usable_cores())); }

}  // namespace zeroword
