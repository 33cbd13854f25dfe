// One record for each family of processors. Its folder defines it, and nothing else tells the families apart.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword::codegen {

struct Architecture;
struct Recipe;
struct Target;
namespace across {
enum class Unit : std::uint8_t;
}

using CompilerFlags = std::vector<std::string>;
using TemplateValues = std::map<std::string, std::string, std::less<>>;
// The recipes of each operation.
using RecipeTable = std::map<std::string_view, std::vector<Recipe>>;

// A core for which llvm-mca has a scheduling model. Which cores share one is read from the names of the units
// in llvm-mca 19's report.
struct Core {
  std::string_view name;
  const Architecture* architecture;
  std::string_view features;  // as in Target::features
  std::string_view model;     // the core whose model llvm-mca uses for it: its own, or that of a relative
  bool is_default = false;    // a target's default is the first such core that runs it
  int sve_bits = 0;
};

// How an estimate builds, reads and schedules code for one core.
struct EstimateTools {
  std::string llvm_triple, llvm_attributes;
  CompilerFlags compiler_flags, assembler_flags;
  std::string directives;  // open the calling program
  std::string caller;      // calls `{}` on array0 to array3, and exits
  std::string comment;     // what starts one in a disassembly
  // The lines that stand for an instruction before llvm-mca. A call becomes a jump, because llvm-mca would
  // charge 100 cycles for a callee that it cannot see.
  std::string (*for_model)(const std::string& instruction);
  // Given where qemu lacks instructions: the bytes of a NOP to stand for one, or nothing to keep it.
  std::string (*for_emulator)(const std::string& instruction, std::size_t bytes) = nullptr;
};

// How a child process calls the code where this one cannot.
struct GuestSupport {
  std::string_view loader;
  std::string_view oldest_cpu;             // as qemu names it; a newer instruction is a crash there
  std::string_view trampoline;             // its file, less .in
  std::string (*kept_register)(int word);  // in the trampoline's order
  std::string_view directives;             // that a library of assembler needs
  const Architecture* wider = nullptr;     // whose processors may run the code as it is
};

struct Architecture {
  int address_bits = 64;
  void (*add_targets)(std::vector<Target>& table);
  void (*add_recipes)(RecipeTable& table) = nullptr;  // that are written for its registers
  across::Unit vector_unit{};                         // of its targets with limbs across lanes
  std::string_view instruction_set;                   // as host/proof/frame.hpp names it; empty for C

  // The template that defines a library's fp_is_supported, and its values.
  std::string_view processor_template;
  TemplateValues (*processor_values)(const Target& target, int radix);

  std::string_view triplet, debian_name, emulator;
  CompilerFlags (*compiler_flags)(const Target& target) = nullptr;  // that select the target's instructions
  const GuestSupport* guest = nullptr;

  std::span<const Core> cores;
  EstimateTools (*estimate_tools)(const Core& core) = nullptr;

  // Only the architecture of this program has these. The model is empty where it is not known.
  std::vector<std::string> (*host_features)() = nullptr;
  std::string (*host_model)() = nullptr;
};

// The first is that of C, which any processor runs.
extern const Architecture kAnyArchitecture, kX86, kArmv7, kAarch64;
inline constexpr std::array kArchitectures{&kAnyArchitecture, &kX86, &kArmv7, &kAarch64};

// Of this program; kAnyArchitecture where no target is for it.
const Architecture& host_architecture();

}  // namespace zeroword::codegen
