#include "host/calc/workers.hpp"

#include "host/number/flint_scope.hpp"

namespace zeroword::calc {

void Workers::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (tasks_.size() >= idle_ && std::ssize(threads_) < most_)
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  tasks_.push_back(std::move(task));
  posted_.notify_one();
}

void Workers::serve(const std::stop_token& stop) {
  const FlintScope flint;
  std::unique_lock lock(mutex_);
  for (++idle_; posted_.wait(lock, stop, [&] { return !tasks_.empty(); }); ++idle_) {
    --idle_;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace zeroword::calc
