// Hands the results of a search without a database to its watcher: each once, and in order where that is
// asked.
#pragma once

#include <map>
#include <vector>

#include "server/jobs/goal.hpp"
#include "server/jobs/watcher.hpp"

namespace zeroword {

// For one thread. Where results may repeat, it remembers every m and p.
class ResultStream {
 public:
  ResultStream(const Plan& plan, const StopRule& rule, const Watcher& watcher);

  // Takes the hits of a range, and reports every result whose turn has come.
  void add(ShardRange range, const std::vector<Hit>& hits);
  // The search has stopped. Without a limit, reports the results that were waiting for earlier shards.
  void close();

  bool is_complete() const { return front_ == plan_.shards(); }
  std::uint64_t hits() const { return hits_; }
  std::uint64_t primes() const { return primes_; }
  std::uint64_t settled_results() const { return settled_; }

 private:
  // False where `value` is known already at this place or an earlier one.
  bool admit(std::map<Integer, Place>& known, const Integer& value, const Place& place, std::uint64_t& count);
  void release(const Place& end);

  const Plan& plan_;
  const StopRule rule_;
  const Watcher& watcher_;
  std::uint64_t front_ = 0;                      // the first shard that is not done
  std::map<std::uint64_t, std::uint64_t> done_;  // the ranges beyond it
  std::map<Integer, Place> known_hits_;
  std::map<Integer, Place> known_primes_;
  std::map<std::pair<Place, Integer>, PrimeRecord> waiting_;  // with --hits, only the HitRecord is set
  std::uint64_t hits_ = 0;
  std::uint64_t primes_ = 0;
  std::uint64_t settled_ = 0;
};

}  // namespace zeroword
