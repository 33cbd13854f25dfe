// What the tests of the checker share: assembler text that runs, and text that is proved.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/run/guest/execution.hpp"
#include "host/codegen/run/guest/guest.hpp"
#include "host/proof/proof.hpp"
#include "tests/host/codegen/kernels/support.hpp"
#include "tests/host/codegen/kernels/vector_machine.hpp"

namespace zeroword::proof {

inline auto proved_targets() { return testing::Values("x64", "aarch64", "armv7", "avx2", "avx512ifma"); }

// Runs on the processor, under qemu, or else in the tests' own emulator of the vector instructions.
class Assembled {
 public:
  static bool needs_own_emulator(const codegen::Target& target) {
    return target.lanes > 1 && codegen::execution_of(target) == codegen::Execution::kNowhere;
  }
  static std::optional<std::string> obstacle(const codegen::Target& target) {
    return needs_own_emulator(target) ? std::nullopt : codegen::why_not_executable(target);
  }
  static std::string where(const codegen::Target& target) {
    if (needs_own_emulator(target)) return "in the tests' own emulator, not on a processor";
    const std::string emulator = codegen::emulator_of(target);
    return emulator.empty() ? "on this processor" : "under " + emulator;
  }

  // Throws Error where the assembler refuses the text.
  Assembled(const codegen::KernelCache& cache, const codegen::Target& target, std::string text)
      : target_(target), text_(std::move(text)) {
    if (codegen::runs_in_guest(target)) {
      guest_ = std::make_shared<codegen::Guest>(cache, target,
                                                std::vector{codegen::Source{text_, target.language}});
    } else if (!needs_own_emulator(target)) {
      library_ = std::make_shared<codegen::Library>(cache.for_target(target).load(text_, target.language));
    }
  }

  codegen::Runner runner(const codegen::Function& declaration) const {
    if (!guest_ && !library_) {
      return [machine = codegen::VectorMachine(text_, target_.lanes, declaration.name)](auto arguments) {
        machine.run(arguments);
      };
    }
    const codegen::Kernel kernel{
        .declaration = {.name = declaration.name, .parameters = declaration.parameters},
        .library = library_,
        .entry = library_ ? library_->symbol(declaration.name) : nullptr,
        .guest = guest_,
        .lanes = target_.lanes,
        .word_bits = target_.word_bits};
    return [kernel](auto arguments) { kernel.run(arguments); };
  }

 private:
  const codegen::Target& target_;
  std::string text_;
  std::shared_ptr<const codegen::Library> library_;
  std::shared_ptr<const codegen::Guest> guest_;
};

// A line for each kernel that is not proved, or the reason why the text cannot be read. A body gets its
// prelude.
inline std::string objections(const Promises& promises, std::string assembler) {
  if (promises.contracts.empty()) return "the header has no contract";
  if (codegen::kernels_body(assembler).size() == assembler.size() && covers_target(promises.target))
    assembler.insert(0, kernels_prelude(codegen::find_target(promises.target)));
  std::string text;
  try {
    for (const auto& [symbol, failure] : prove_kernels(promises, assembler)) {
      if (!failure.empty()) text.append(symbol).append(": ").append(failure) += '\n';
    }
  } catch (const Unproved& failure) {
    return failure.what();
  }
  return text;
}

// A function around these statements, which semicolons separate. `@` in them stands for the name.
std::string source_of(const codegen::Target& target, const std::string& name, const std::string& statements);

}  // namespace zeroword::proof
