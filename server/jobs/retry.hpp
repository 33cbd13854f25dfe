#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>

#include "host/base/errors.hpp"

namespace zeroword {

// Sleeps, but throws Interrupted as soon as `stop` is requested.
inline void pause_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  if (stop.stop_requested()) throw Interrupted();
}

// Calls `action`, at least once, until it throws no UnavailableError. Passes that error on once it has lasted
// for `patience`.
template <typename Action>
auto with_retries(std::chrono::milliseconds patience, const std::stop_token& stop, const Action& action) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  for (std::chrono::milliseconds pause{10};; pause = std::min(2 * pause, std::chrono::milliseconds{1000})) {
    try {
      return action();
    } catch (const UnavailableError&) {
      const auto now = std::chrono::steady_clock::now();
      if (!deadline) deadline = now + patience;
      if (now >= *deadline) throw;
    }
    pause_for(pause, stop);
  }
}

}  // namespace zeroword
