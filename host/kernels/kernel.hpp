// Kernels that are ready to run: generated, compiled, loaded and checked against FLINT.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "host/kernels/generate.hpp"
#include "host/kernels/load/cache.hpp"
#include "host/kernels/program/count.hpp"

namespace zeroword::kernels {

struct Kernel {
  const Recipe* recipe = nullptr;
  Function declaration;  // without its instructions
  Counts counts;
  std::string code_hash;  // SHA-256 of its source text
  std::shared_ptr<const Library> library;
  void* entry = nullptr;

  // Calls it `times` times, with one pointer for each parameter.
  void run(std::span<std::uint64_t* const> arguments, int times = 1) const;
};

// Throws InputError where this processor lacks the target.
void require_runnable(const Target& target);

// One kernel for each recipe, from one run of the compiler. Thread-safe.
std::vector<Kernel> load_kernels(const KernelCache& cache, const Layout& layout, const Operation& operation,
                                 std::span<const Recipe* const> recipes, const Target& target);

// The operation's recipes that fit the layout and the target.
std::vector<const Recipe*> fitting_recipes(const Layout& layout, const Operation& operation,
                                           const Target& target);

}  // namespace zeroword::kernels
