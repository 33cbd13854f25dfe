#include "tests/cuda/ptx/kernel.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "host/base/process.hpp"

namespace zeroword::ptx {

Kernel::Kernel(const std::string& module, const std::string& name) {
  std::string folder = std::filesystem::temp_directory_path() / "zeroword-ptx-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  const std::string input = folder + "/module.ptx", output = folder + "/kernel.so";
  std::ofstream(input) << module;
  const ProcessResult result = run_process({"python3", "-B", ZEROWORD_PTX_TRANSLATOR, input, name, output});
  if (result.status == 0) library_ = dlopen(output.c_str(), RTLD_NOW | RTLD_LOCAL);
  std::filesystem::remove_all(folder);
  if (library_ == nullptr)
    throw std::runtime_error("cannot translate " + name + ": " +
                             (result.status == 0 ? dlerror() : result.output));
}

Kernel::~Kernel() { dlclose(library_); }

std::string Kernel::launch(Grid grid, void** arguments, std::span<const Region> memory) {
  using Launch =
      const char*(std::uint32_t, std::uint32_t, std::uint32_t, void**, const Region*, int, std::uint64_t*);
  const char* fault = reinterpret_cast<Launch*>(dlsym(library_, "launch"))(
      grid.blocks_x, grid.blocks_y, grid.threads, arguments, memory.data(), static_cast<int>(memory.size()),
      &instructions_);
  return fault != nullptr ? fault : "";
}

std::string with_fault(std::string module, const std::string& right, const std::string& wrong) {
  std::size_t at = module.find(right);
  if (at == std::string::npos) throw std::runtime_error("the PTX has no " + right);
  for (; at != std::string::npos; at = module.find(right, at + wrong.size()))
    module.replace(at, right.size(), wrong);
  return module;
}

}  // namespace zeroword::ptx
