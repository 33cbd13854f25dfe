#include "host/kernels/kernel.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/kernels/check.hpp"
#include "host/kernels/load/digest.hpp"

namespace zeroword::kernels {
namespace {

template <typename... Pointers>
void call_repeatedly(void* entry, int times, Pointers... pointers) {
  const auto function = reinterpret_cast<void (*)(Pointers...)>(entry);
  for (int i = 0; i < times; ++i) function(pointers...);
}

}  // namespace

void Kernel::run(std::span<std::uint64_t* const> arguments, int times) const {
  switch (arguments.size()) {
    case 2:
      return call_repeatedly(entry, times, arguments[0], arguments[1]);
    case 3:
      return call_repeatedly(entry, times, arguments[0], arguments[1], arguments[2]);
    case 4:
      return call_repeatedly(entry, times, arguments[0], arguments[1], arguments[2], arguments[3]);
    default:
      throw Error("a kernel is called with two to four parameters");
  }
}

void require_runnable(const Target& target) {
  const std::string missing = missing_features(target);
  if (missing.empty()) return;
  throw InputError(fmt::format("target {} needs {}, which this processor lacks", target.name, missing));
}

std::vector<Kernel> load_kernels(const KernelCache& cache, const Layout& layout, const Operation& operation,
                                 std::span<const Recipe* const> recipes, const Target& target) {
  require_runnable(target);
  Program program;
  for (const Recipe* recipe : recipes)
    program.functions.push_back(generate(layout, operation, *recipe, target));
  std::vector<Kernel> kernels;
  std::string source;
  for (Function& function : program.functions) {
    const std::string text = target.emit(function);
    const Counts counts = count(function);
    function.instructions = std::vector<Instruction>();
    kernels.push_back({recipes[kernels.size()], std::move(function), counts, digest(text)});
    source += text;
  }
  const auto library = std::make_shared<const Library>(cache.load(source, target.language));
  for (Kernel& kernel : kernels) {
    kernel.library = library;
    kernel.entry = library->symbol(kernel.declaration.name);
    check_kernel(layout, operation, kernel.declaration, target.lanes,
                 [&](std::span<std::uint64_t* const> arguments) { kernel.run(arguments); });
  }
  return kernels;
}

std::vector<const Recipe*> fitting_recipes(const Layout& layout, const Operation& operation,
                                           const Target& target) {
  std::vector<const Recipe*> fitting;
  for (const Recipe& recipe : recipes(operation.name)) {
    if (!misfit_on(target, recipe, layout)) fitting.push_back(&recipe);
  }
  return fitting;
}

}  // namespace zeroword::kernels
