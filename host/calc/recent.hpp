// The few things that were asked for last, of a kind that is slow to make: loaded fields, or accelerators'
// backends. Each is made on a thread of its own, so that a caller may leave, and the next still gains by it.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "host/base/errors.hpp"
#include "host/number/flint_scope.hpp"

namespace zeroword::calc {

// Thread-safe. The destructor waits for whatever is being made.
template <class T>
class Recent {
 public:
  using Maker = std::function<std::shared_ptr<T>()>;

  // That also bounds how many are made at once.
  explicit Recent(std::size_t capacity) : capacity_(capacity) {}

  // `make` may outlive the call. Throws what it throws, which is not kept, and Interrupted.
  std::shared_ptr<T> get(const std::string& key, const Maker& make, const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kPause(20);
    Future future = find_or_start(key, make);
    while (!future.valid() || future.wait_for(kPause) != std::future_status::ready) {
      if (stop.stop_requested()) throw Interrupted();
      if (future.valid()) continue;
      std::this_thread::sleep_for(kPause);
      future = find_or_start(key, make);
    }
    return future.get();
  }

  void forget(const std::string& key) {
    const std::lock_guard lock(mutex_);
    entries_.remove_if([&](const Entry& entry) { return entry.key == key && entry.is_made(); });
  }

 private:
  using Future = std::shared_future<std::shared_ptr<T>>;

  struct Entry {
    std::string key;
    Future future;

    bool is_made() const { return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    bool has_failed() const {
      try {
        return is_made() && future.get() == nullptr;
      } catch (...) {
        return true;
      }
    }
  };

  // Gives no future while every place is taken by something unfinished.
  Future find_or_start(const std::string& key, const Maker& make) {
    const std::lock_guard lock(mutex_);
    entries_.remove_if(std::mem_fn(&Entry::has_failed));
    if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
      entries_.splice(entries_.end(), entries_, found);
      return found->future;
    }
    if (entries_.size() == capacity_) {
      const auto oldest = std::ranges::find_if(entries_, &Entry::is_made);
      if (oldest == entries_.end()) return {};
      entries_.erase(oldest);
    }
    entries_.push_back({key, std::async(std::launch::async, [make] {
                          const FlintScope flint;
                          return make();
                        })});
    return entries_.back().future;
  }

  std::size_t capacity_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // the one used last is last
};

}  // namespace zeroword::calc
