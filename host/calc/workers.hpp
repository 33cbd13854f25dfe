// The threads that all of a service's streams share. Tasks start in the order in which they were posted.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace zeroword::calc {

class Workers {
 public:
  // A thread starts only once a task finds no idle one.
  explicit Workers(int most) : most_(most) {}

  int size() const { return most_; }
  // A task does not throw.
  void post(std::function<void()> task);

 private:
  void serve(const std::stop_token& stop);

  int most_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> tasks_;
  std::size_t idle_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace zeroword::calc
