#pragma once

#include <stop_token>
#include <utility>

#include "host/base/errors.hpp"

namespace zeroword {

// While one exists, its token stops what this thread does far below the caller: run_process() and the prover
// throw Interrupted. It spares the layers between, which have no other use for a token.
class StopScope {
 public:
  explicit StopScope(std::stop_token stop) : outer_(std::exchange(current_, std::move(stop))) {}
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope() { current_ = std::move(outer_); }

  static const std::stop_token& token() { return current_; }
  static void check() {
    if (current_.stop_requested()) throw Interrupted();
  }

 private:
  static inline thread_local std::stop_token current_;
  std::stop_token outer_;
};

}  // namespace zeroword
