// The few things that the engines need of CUDA itself.
//
// Under a host compiler they become plain loops, and Thrust uses its host system. The tests run the whole
// of search_engine.cu that way on machines without a GPU.
#pragma once

#include <cstdint>
#include <new>
#include <string>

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

#ifdef __CUDACC__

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

template <class Body>
__global__ void __launch_bounds__(kThreadsInBlock)
    grid_kernel(const __grid_constant__ Body body, int columns) {
  const auto column = static_cast<int>(blockIdx.x * kThreadsInBlock + threadIdx.x);
  if (column < columns) body(column, static_cast<int>(blockIdx.y));
}

// Runs body(column, row) over a grid, with neighbouring columns in one warp, and waits for it.
template <class Body>
void run_grid(int columns, int rows, const Body& body) {
  const dim3 blocks((columns + kThreadsInBlock - 1) / kThreadsInBlock, rows);
  grid_kernel<<<blocks, kThreadsInBlock>>>(body, columns);
  check(cudaGetLastError());
  check(cudaStreamSynchronize(nullptr));
}

#else

inline void select_device(int /*ordinal*/) {}
inline void try_select_device(int /*ordinal*/) noexcept {}
inline void sleep_while_waiting() {}
inline void* allocate_on_device(std::size_t bytes) { return operator new(bytes, std::align_val_t{256}); }
inline void free_on_device(void* memory) noexcept { operator delete(memory, std::align_val_t{256}); }

template <class Body>
void run_grid(int columns, int rows, const Body& body) {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) body(column, row);
  }
}

#endif

}  // namespace zeroword::cuda
