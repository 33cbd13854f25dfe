// Searches a plan on several threads, and hands over the ranges in the order of their shards.
#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "host/search/pacer.hpp"
#include "host/search/searcher.hpp"

namespace zeroword::api {

class OrderedRanges {
 public:
  struct Found {
    ShardRange range;
    std::vector<Hit> hits;
  };

  // Starts the threads. Destruction stops them.
  OrderedRanges(const Plan& plan, const Searcher& searcher, Remaining remaining);
  ~OrderedRanges();

  // The next range, of which there must be one; nothing where the remaining seconds pass first. Throws what
  // a thread has thrown.
  std::optional<Found> next(Remaining remaining);

 private:
  void work(const std::stop_token& stop);
  ShardRange claim(const Pacer& pacer, const std::stop_token& stop);

  const Plan& plan_;
  const Searcher& searcher_;

  std::mutex mutex_;  // over all but the threads
  std::condition_variable_any changed_;
  Remaining remaining_;
  ShardRange unclaimed_;
  int ahead_ = 0;            // ranges claimed and not handed over
  std::uint64_t front_ = 0;  // the first shard not handed over
  std::map<std::uint64_t, Found> done_;
  std::exception_ptr failure_;

  std::vector<std::jthread> threads_;
};

}  // namespace zeroword::api
