// A kernel of a PTX module, translated to run on the host: see translate.py and machine.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace zeroword::ptx {

// Device memory that a kernel may touch.
struct Region {
  const void* address;
  std::uint64_t bytes;
};

struct Grid {
  std::uint32_t blocks_x, blocks_y, threads;
};

class Kernel {
 public:
  // Throws std::runtime_error where the kernel has an unknown instruction.
  Kernel(const std::string& module, const std::string& name);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  // Returns the fault that ended the launch, or nothing. One launch at a time.
  std::string launch(Grid grid, void** arguments, std::span<const Region> memory);
  // Of all threads of all launches that succeeded. One that its predicate turns off counts too.
  std::uint64_t instructions() const { return instructions_; }

 private:
  void* library_ = nullptr;
  std::uint64_t instructions_ = 0;
};

// Replaces `right` with `wrong` throughout a module. Throws std::runtime_error where it does not occur.
std::string with_fault(std::string module, const std::string& right, const std::string& wrong);

}  // namespace zeroword::ptx
