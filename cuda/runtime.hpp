// The few things that the engines need of CUDA itself.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <string>
#include <typeinfo>

#include "host/base/errors.hpp"
#include "host/search/portability.hpp"

namespace zeroword::cuda {

constexpr int kThreadsInBlock = 128;
constexpr int kMostGridRows = 65535;

// Returns the counter's value before the addition.
ZEROWORD_INLINE unsigned long long add_to_counter(unsigned long long* counter, unsigned long long amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, amount);
#else
  return (*counter += amount) - amount;
#endif
}

// CUDA also keeps a failure as the thread's last error, where the next launch would take it for its own.
inline void forget(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

inline void check(cudaError_t status) {
  forget(status);
  if (status != cudaSuccess) throw Error(std::string("CUDA error: ") + cudaGetErrorString(status));
}

inline void select_device(int ordinal) { check(cudaSetDevice(ordinal)); }
inline void try_select_device(int ordinal) noexcept { forget(cudaSetDevice(ordinal)); }

// By default a thread spins while it waits for the current device, on a core that the provers need.
inline void sleep_while_waiting() { check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync)); }

inline void* allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return memory;
}

inline void free_on_device(void* memory) noexcept { forget(cudaFree(memory)); }

#ifdef __CUDACC__
template <class Body>
__global__ void __launch_bounds__(kThreadsInBlock)
    grid_kernel(const __grid_constant__ Body body, int columns) {
  const auto column = static_cast<int>(blockIdx.x * kThreadsInBlock + threadIdx.x);
  if (column < columns) body(column, static_cast<int>(blockIdx.y));
}
#else
// Under a host compiler, the tests run the PTX of grid_kernel for that type of body.
void launch_emulated(const std::type_info& type, dim3 blocks, const void* body, int columns);
#endif

// Runs body(column, row) over a grid, with neighbouring columns in one warp, and waits for it.
template <class Body>
void run_grid(int columns, int rows, const Body& body) {
  const dim3 blocks((columns + kThreadsInBlock - 1) / kThreadsInBlock, rows);
#ifdef __CUDACC__
  grid_kernel<<<blocks, kThreadsInBlock>>>(body, columns);
#else
  launch_emulated(typeid(Body), blocks, &body, columns);
#endif
  check(cudaGetLastError());
  check(cudaStreamSynchronize(nullptr));
}

}  // namespace zeroword::cuda
