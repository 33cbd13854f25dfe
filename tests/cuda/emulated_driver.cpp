// Stands in for libcuda: a GPU of one multiprocessor, which runs PTX on the host. A stream does nothing until
// it is waited for, so a buffer that is read or reused too early gives a wrong result.
//
// $ZEROWORD_EMULATED_FAULT is "crash N", "flip N" or "carry". From the context's launch N on, counted from 1,
// every call fails, as after an illegal address; or each launch gets one bit of its output wrong; or the PTX
// drops the carry into the upper half of its products.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "tests/cuda/ptx/kernel.hpp"

namespace {

constexpr int kInvalidValue = 1, kInvalidContext = 201, kInvalidPtx = 218, kIllegalAddress = 700;

using Queue = std::vector<std::function<void()>>;
using Blocks = std::map<const void*, std::vector<char>>;
using zeroword::ptx::Kernel;

struct Emulator {
  std::mutex mutex;
  Blocks pinned, on_device;
  int users = 0, handles = 0, launches = 0, failure = 0;
  int busy_streams = 0, most_busy_streams = 0;
} gpu;

thread_local bool has_context = false;

// Freeing works even after a failure, so that a leak is always the caller's.
int in_context(const std::function<int()>& call, bool frees = false) {
  const std::scoped_lock lock(gpu.mutex);
  if (!has_context || gpu.users == 0) return kInvalidContext;
  return gpu.failure != 0 && !frees ? gpu.failure : call();
}

int allocate(Blocks& blocks, void** address, std::size_t bytes) {
  return in_context([&] {
    std::vector<char> block(bytes, '\x5a');
    *address = block.data();
    blocks[*address] = std::move(block);
    return bytes == 0 ? kInvalidValue : 0;
  });
}

int release(Blocks& blocks, const void* address) {
  return in_context([&] { return blocks.erase(address) == 1 ? 0 : kInvalidValue; }, true);
}

int enqueue(void* stream, std::function<void()> work) {
  Queue& queue = *static_cast<Queue*>(stream);
  if (queue.empty()) gpu.most_busy_streams = std::max(gpu.most_busy_streams, ++gpu.busy_streams);
  queue.push_back(std::move(work));
  return 0;
}

int copy(Blocks& targets, void* to, Blocks& sources, const void* from, std::size_t bytes, void* stream) {
  return in_context([&] {
    if (!targets.contains(to) || !sources.contains(from) ||
        std::min(targets[to].size(), sources[from].size()) < bytes)
      return kInvalidValue;
    return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
  });
}

std::string fault_at(int launch) {
  const char* setting = std::getenv("ZEROWORD_EMULATED_FAULT");
  std::string fault;
  int first = 0;
  std::istringstream(setting != nullptr ? setting : "") >> fault >> first;
  return launch >= first ? fault : "";
}

// The driver has only a number to return, so the reason goes to the log.
int failure(int status, const char* reason) {
  std::fprintf(stderr, "emulated GPU: %s\n", reason);
  return status;
}

int run(Kernel& kernel, zeroword::ptx::Grid grid, char* in, char* out, unsigned count) {
  const std::array<zeroword::ptx::Region, 2> memory{
      {{in, gpu.on_device.at(in).size()}, {out, gpu.on_device.at(out).size()}}};
  std::array<void*, 3> arguments{static_cast<void*>(&in), static_cast<void*>(&out), &count};
  const std::string fault = kernel.launch(grid, arguments.data(), memory);
  return fault.empty() ? 0 : failure(kIllegalAddress, fault.c_str());
}

}  // namespace

// A device address is a pointer here.
// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names
extern "C" {

int emulated_objects() {
  return gpu.users + gpu.handles + static_cast<int>(gpu.pinned.size() + gpu.on_device.size());
}
int emulated_most_busy_streams() { return std::exchange(gpu.most_busy_streams, 0); }

int cuInit(unsigned) { return 0; }
// Newer than any NVRTC, as a driver must be.
int cuDriverGetVersion(int* version) { return *version = 20000, 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal; }
int cuDeviceGetName(char* name, int size, int) { return std::strncpy(name, "emulated GPU", size), 0; }
int cuCtxSetCurrent(void* context) { return has_context = context == &gpu, 0; }

int cuGetErrorString(int status, const char** text) {
  *text = status == kIllegalAddress ? "an illegal memory access was encountered"
                                    : "misuse of the emulated driver";
  return 0;
}

// No GPU has the capability 9.1, so NVRTC is asked for the PTX of 9.0 and not for machine code.
int cuDeviceGetAttribute(int* value, int attribute, int) {
  static const std::map<int, int> values{{13, 1'000'000}, {16, 1}, {75, 9}, {76, 1}};
  *value = values.at(attribute);
  return 0;
}

int cuDevicePrimaryCtxRetain(void** context, int) {
  const std::scoped_lock lock(gpu.mutex);
  if (gpu.users++ == 0) gpu.launches = gpu.failure = 0;
  *context = &gpu;
  return 0;
}

int cuDevicePrimaryCtxRelease_v2(int) {
  const std::scoped_lock lock(gpu.mutex);
  --gpu.users;
  return 0;
}

int cuModuleLoadData(void** module, const void* image) {
  return in_context([&] {
    try {
      std::string text = static_cast<const char*>(image);
      if (fault_at(0) == "carry") text = zeroword::ptx::with_fault(text, "madc.hi", "mad.hi");
      *module = new Kernel(text, "entry");
      return ++gpu.handles, 0;
    } catch (const std::exception& error) {
      return failure(kInvalidPtx, error.what());
    }
  });
}

int cuModuleUnload(void* module) {
  return in_context([&] { return delete static_cast<Kernel*>(module), --gpu.handles, 0; }, true);
}

int cuModuleGetFunction(void** function, void* module, const char* name) {
  *function = module;
  return std::strcmp(name, "entry") == 0 ? 0 : kInvalidValue;
}

int cuMemAlloc_v2(void** address, std::size_t bytes) { return allocate(gpu.on_device, address, bytes); }
int cuMemHostAlloc(void** address, std::size_t bytes, unsigned) {
  return allocate(gpu.pinned, address, bytes);
}
int cuMemFree_v2(void* address) { return release(gpu.on_device, address); }
int cuMemFreeHost(void* address) { return release(gpu.pinned, address); }

int cuStreamCreate(void** stream, unsigned) {
  return in_context([&] { return *stream = new Queue, ++gpu.handles, 0; });
}

int cuStreamDestroy_v2(void* stream) {
  return in_context([&] { return delete static_cast<Queue*>(stream), --gpu.handles, 0; }, true);
}

int cuStreamSynchronize(void* stream) {
  return in_context(
      [&] {
        const Queue queue = std::exchange(*static_cast<Queue*>(stream), {});
        if (!queue.empty()) --gpu.busy_streams;
        for (const std::function<void()>& work : queue) {
          if (gpu.failure == 0) work();
        }
        return gpu.failure;
      },
      true);
}

int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t bytes, void* stream) {
  return copy(gpu.on_device, to, gpu.pinned, from, bytes, stream);
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t bytes, void* stream) {
  return copy(gpu.pinned, to, gpu.on_device, from, bytes, stream);
}

int cuLaunchKernel(void* function, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                   unsigned, void* stream, void** arguments, void**) {
  return in_context([&] {
    char *in = *static_cast<char**>(arguments[0]), *out = *static_cast<char**>(arguments[1]);
    const unsigned count = *static_cast<unsigned*>(arguments[2]);
    if (blocks == 0 || !gpu.on_device.contains(in) || !gpu.on_device.contains(out)) return kInvalidValue;
    return enqueue(stream, [=, fault = fault_at(++gpu.launches)] {
      gpu.failure = run(*static_cast<Kernel*>(function), {blocks, 1, threads}, in, out, count);
      if (fault == "flip") out[0] ^= 1;
      if (fault == "crash") gpu.failure = kIllegalAddress;
    });
  });
}
}
// NOLINTEND(readability-identifier-naming)
