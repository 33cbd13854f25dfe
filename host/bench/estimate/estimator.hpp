// What one call of a function costs on a core that is not here.
//
// The function is built, and run once under qemu, only to learn which instructions of the object it executes
// and in what order: so loops count by their trips, and SVE code by the core's vector length. Constant-time
// code takes the same path on every input. llvm-mca then schedules that path as one straight line.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "host/bench/estimate/cores.hpp"

namespace zeroword {

struct CallCost {
  std::size_t instructions = 0;  // executed, the return included
  double cycles = 0;             // in a stream of independent calls, with every load from the first cache
  double latency = 0;            // the cycles of one call alone, until its last instruction retires
};

class Estimator {
 public:
  // Throws Error where a tool is missing, and names its package.
  explicit Estimator(const Core& core);

  // `source` defines the global `function`, which takes up to four pointers, each to at most 256 KiB. C is
  // compiled with -O3. Thread-safe. Throws Error where the function does not build, does not return, or has
  // an instruction that the model lacks.
  CallCost cost(const std::string& source, codegen::Language language, const std::string& function) const;

  // The versions of llvm-mca and of the compiler.
  const std::string& tools() const { return tools_; }

 private:
  void build(const std::filesystem::path& folder, codegen::Language language) const;
  std::vector<std::string> executed(const std::filesystem::path& folder) const;
  double cycles(const std::filesystem::path& folder, std::size_t calls) const;

  codegen::EstimateTools setup_;
  std::vector<std::string> compiler_, disassembler_, emulator_, analyser_;
  std::string macros_, tools_;
};

}  // namespace zeroword
