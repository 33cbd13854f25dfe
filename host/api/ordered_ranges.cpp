#include "host/api/ordered_ranges.hpp"

#include <algorithm>

#include "host/base/machine_lock.hpp"
#include "host/base/stopwatch.hpp"
#include "host/number/flint.hpp"

namespace zeroword::api {

OrderedRanges::OrderedRanges(const Plan& plan, const Searcher& searcher, Remaining remaining)
    : plan_(plan), searcher_(searcher), remaining_(remaining), unclaimed_{0, plan.shards()} {
  threads_.reserve(searcher.workers());
  for (int i = 0; i < searcher.workers(); ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

OrderedRanges::~OrderedRanges() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

std::optional<OrderedRanges::Found> OrderedRanges::next(Remaining remaining) {
  constexpr double kLongestWait = 3600;  // an infinite one would overflow the clock
  std::unique_lock lock(mutex_);
  remaining_ = remaining;
  for (const Stopwatch watch; !failure_ && !done_.contains(front_);) {
    const double left = remaining.seconds - watch.seconds();
    if (left <= 0) return std::nullopt;
    changed_.wait_for(lock, std::chrono::duration<double>(std::min(left, kLongestWait)));
  }
  if (failure_) std::rethrow_exception(failure_);
  Found found = std::move(done_.extract(front_).mapped());
  front_ = found.range.end;
  --ahead_;
  changed_.notify_all();
  return found;
}

void OrderedRanges::work(const std::stop_token& stop) {
  try {
    Pacer pacer(plan_, searcher_.workers());
    for (ShardRange range = claim(pacer, stop); !range.empty(); range = claim(pacer, stop)) {
      const MachineLock no_measurement(MachineLock::Purpose::kWork, stop);
      const Stopwatch watch;
      Found found{range, searcher_.search(range, stop)};
      pacer.record(range, watch.seconds());
      const std::scoped_lock lock(mutex_);
      done_.emplace(range.first, std::move(found));
      changed_.notify_all();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    changed_.notify_all();
  }
  flint_cleanup();
}

// Two ranges a thread keep them all busy behind a slow range, and bound the memory behind a slow caller.
ShardRange OrderedRanges::claim(const Pacer& pacer, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return ahead_ < 2 * searcher_.workers(); });
  if (unclaimed_.empty() || stop.stop_requested()) return {};
  const ShardRange range = pacer.next(unclaimed_, remaining_);
  unclaimed_.first = range.end;
  ++ahead_;
  return range;
}

}  // namespace zeroword::api
