// Ownership of what an engine keeps on a GPU.
#pragma once

#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/system_error.h>

#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "cuda/runtime.hpp"

namespace zeroword::cuda {

// After a fault on the device even freeing fails, and Thrust's own allocators then end the process.
template <class T>
struct DeviceAllocator : thrust::device_malloc_allocator<T> {
  template <class Other>
  struct rebind {                          // NOLINT(readability-identifier-naming): the standard's name
    using other = DeviceAllocator<Other>;  // NOLINT(readability-identifier-naming)
  };

  thrust::device_ptr<T> allocate(std::size_t count) {
    return thrust::device_ptr<T>(static_cast<T*>(allocate_on_device(count * sizeof(T))));
  }
  void deallocate(thrust::device_ptr<T> memory, std::size_t /*count*/) noexcept {
    free_on_device(memory.get());
  }
};

template <class T>
using DeviceVector = thrust::device_vector<T, DeviceAllocator<T>>;

// The policy for Thrust's algorithms that take scratch memory, such as sorts and scans.
inline auto with_scratch() { return thrust::device(DeviceAllocator<char>()); }

template <class T>
T* raw(DeviceVector<T>& vector) {
  return vector.data().get();
}

template <class T>
void grow(DeviceVector<T>& vector, std::size_t size) {
  if (vector.size() < size) vector.resize(size);
}

// A State whose DeviceVectors live on one GPU. Each host thread has its own current device, so the GPU is
// selected whenever the state is made, used or freed. Threads take turns, and every failure is an Error.
template <class State>
class DeviceState {
 public:
  template <class... Arguments>
  explicit DeviceState(int ordinal, const Arguments&... arguments) : ordinal_(ordinal) {
    on_device([&] {
      sleep_while_waiting();
      state_.emplace(arguments...);
    });
  }
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;
  ~DeviceState() { try_select_device(ordinal_); }

  // Returns work(state), unless a stop was requested before this thread's turn came.
  template <class Work>
  auto use(const std::stop_token& stop, Work work) const {
    const std::lock_guard lock(mutex_);
    if (stop.stop_requested()) throw Interrupted();
    return on_device([&] { return work(*state_); });
  }

 private:
  template <class Work>
  auto on_device(Work work) const {
    select_device(ordinal_);
    try {
      return work();
    } catch (const thrust::system_error& error) {
      throw Error(std::string("CUDA error: ") + error.what());
    }
  }

  int ordinal_;
  mutable std::mutex mutex_;
  mutable std::optional<State> state_;
};

}  // namespace zeroword::cuda
