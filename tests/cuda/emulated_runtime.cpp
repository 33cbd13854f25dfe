#include "tests/cuda/emulated_runtime.hpp"

#include <cxxabi.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "cuda/runtime.hpp"
#include "tests/cuda/ptx/kernel.hpp"

namespace zeroword::test {
namespace {

constexpr std::align_val_t kAlignment{256};

std::string demangled(const char* name) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
                                                    std::free);
  return text != nullptr ? text.get() : name;
}

struct GridKernel {
  std::shared_ptr<const std::string> module;
  std::string symbol;
  std::unique_ptr<ptx::Kernel> translated;  // at its first launch
};

// The instances of grid_kernel by their body, whose name is the same under both compilers once it is
// demangled. A module is one C string in the library; of several for one file, the last is for the newest
// GPU.
std::map<std::string, GridKernel> read_kernels() {
  const std::string entry = ".entry ", prefix = "void zeroword::cuda::grid_kernel<";
  std::map<std::string, GridKernel> kernels;
  std::ifstream library(ZEROWORD_CUDA_LIBRARY, std::ios::binary);
  for (std::string text; std::getline(library, text, '\0');) {
    const std::size_t start = text.find("\n.version ");
    if (start == std::string::npos) continue;
    const auto module = std::make_shared<const std::string>(text.substr(start));
    for (std::size_t at = 0; (at = module->find(entry, at)) != std::string::npos;) {
      at += entry.size();
      const std::string symbol = module->substr(at, module->find('(', at) - at);
      const std::string name = demangled(symbol.c_str());  // prefix, "Body>(Body, int)"
      if (!name.starts_with(prefix)) continue;
      const std::size_t body = name.rfind(">(") + 2;
      kernels[name.substr(body, name.rfind(", int)") - body)] = {module, symbol};
    }
  }
  return kernels;
}

struct Runtime {
  std::mutex mutex;
  std::map<std::string, GridKernel> kernels = read_kernels();
  std::map<int, std::vector<ptx::Region>> memory;  // by device
  std::string right, wrong;
  std::string fault;  // from which every call fails, as on a GPU
};

Runtime& runtime() {
  static Runtime instance;
  return instance;
}

thread_local int current_device = 0;

template <class Call>
cudaError_t unless_faulty(Call call) {
  const std::scoped_lock lock(runtime().mutex);
  if (runtime().fault.empty()) call(runtime().memory[current_device]);
  return runtime().fault.empty() ? cudaSuccess : cudaErrorLaunchFailure;
}

}  // namespace

std::map<std::string, std::uint64_t> EmulatedRuntime::instructions() {
  std::map<std::string, std::uint64_t> counts;
  for (const auto& [body, kernel] : runtime().kernels)
    counts[body] = kernel.translated != nullptr ? kernel.translated->instructions() : 0;
  return counts;
}

std::size_t EmulatedRuntime::allocations() {
  std::size_t count = 0;
  for (const auto& [device, regions] : runtime().memory) count += regions.size();
  return count;
}

void EmulatedRuntime::reset(const std::string& right, const std::string& wrong) {
  for (auto& [body, kernel] : runtime().kernels) kernel.translated.reset();
  for (const auto& [device, regions] : runtime().memory) {
    for (const ptx::Region& region : regions) operator delete(const_cast<void*>(region.address), kAlignment);
  }
  runtime().memory.clear();
  runtime().fault.clear();
  runtime().right = right;
  runtime().wrong = wrong;
}

}  // namespace zeroword::test

using zeroword::ptx::Region;
using zeroword::test::runtime;
using zeroword::test::unless_faulty;

void zeroword::cuda::launch_emulated(const std::type_info& type, dim3 blocks, const void* body, int columns) {
  unless_faulty([&](const std::vector<Region>& memory) {
    const std::string name = test::demangled(type.name());
    const auto found = runtime().kernels.find(name);
    if (found == runtime().kernels.end()) throw std::runtime_error("the library has no PTX for " + name);
    auto& [module, symbol, translated] = found->second;
    if (translated == nullptr) {
      translated = std::make_unique<ptx::Kernel>(
          runtime().right.empty() ? *module : ptx::with_fault(*module, runtime().right, runtime().wrong),
          symbol);
    }
    std::array<void*, 2> arguments{const_cast<void*>(body), &columns};
    runtime().fault = translated->launch({blocks.x, blocks.y, kThreadsInBlock}, arguments.data(), memory);
  });
}

// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names
cudaError_t cudaSetDevice(int device) {
  zeroword::test::current_device = device;
  return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
cudaError_t cudaGetLastError() {
  return unless_faulty([](const auto&) {});
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaGetLastError(); }
const char* cudaGetErrorString(cudaError_t /*status*/) { return runtime().fault.c_str(); }

cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  return unless_faulty([&](std::vector<Region>& memory) {
    *address = std::memset(operator new(bytes, zeroword::test::kAlignment), 0x5a, bytes);
    memory.push_back({*address, bytes});
  });
}

cudaError_t cudaFree(void* address) {
  return unless_faulty([&](std::vector<Region>& memory) {
    if (std::erase_if(memory, [&](const Region& region) { return region.address == address; }) != 0)
      operator delete(address, zeroword::test::kAlignment);
  });
}
// NOLINTEND(readability-identifier-naming)
