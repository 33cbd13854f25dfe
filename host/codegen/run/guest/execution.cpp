#include "host/codegen/run/guest/execution.hpp"

#include <fmt/core.h>
#include <sys/personality.h>

#include <bit>
#include <cstdlib>
#include <filesystem>

#include "host/base/errors.hpp"
#include "host/base/process.hpp"
#include "host/base/range.hpp"
#include "host/codegen/run/toolchain.hpp"

namespace zeroword::codegen {
namespace {

// The dynamic loader of the compiler's C library. Started by name, it needs no root of the guest's own.
std::filesystem::path guest_loader(const Target& target) {
  const std::string name(target.architecture->guest->loader);
  const std::string found =
      run_process({require_tool(target, Tool::kCompiler), "-print-file-name=" + name}).output;
  std::filesystem::path loader = found.substr(0, found.find('\n'));
  if (loader.is_absolute()) return loader;
  throw Error(fmt::format("target {} needs {}: install the package libc6-dev-{}-cross", target.name, name,
                          target.architecture->debian_name));
}

// The kernel grants this personality only where the processor has the instructions. That a program starts
// proves less, since the system may hand it to an emulator; but it fails where this process is emulated.
bool starts_32_bit_programs(const Target& target) {
  const int before = personality(PER_LINUX32);
  if (before < 0) return false;
  personality(before);
  try {
    return run_process({guest_loader(target).string(), "--version"}).status == 0;
  } catch (const Interrupted&) {
    throw;
  } catch (const Error&) {
    return false;
  }
}

int emulated_bits_for(const Target& target) {
  return needs_feature(target, "sve512") ? 512 : emulated_sve_bits();
}

std::string emulated_processor(const Target& target, int sve_bits) {
  if (!needs_feature(target, "sve")) return std::string(target.architecture->guest->oldest_cpu);
  return fmt::format(
      "max,pauth=off,sve-default-vector-length={}",
      (sve_bits != 0 && !needs_feature(target, "sve512") ? sve_bits : emulated_bits_for(target)) / 8);
}

}  // namespace

Execution execution_of(const Target& target) {
  if (!is_foreign(target) && missing_features(target).empty()) return Execution::kInProcess;
  if (!has_guest(target)) return Execution::kNowhere;
  if (target.architecture->guest->wider == &host_architecture()) {
    static const bool starts = starts_32_bit_programs(target);
    if (starts) return Execution::kChild;
  }
  return Execution::kEmulated;
}

bool runs_in_guest(const Target& target) {
  const Execution execution = execution_of(target);
  return execution == Execution::kChild || execution == Execution::kEmulated;
}

std::optional<std::string> why_not_executable(const Target& target) {
  const Execution execution = execution_of(target);
  if (execution == Execution::kNowhere)
    return fmt::format("target {} needs {}, which this processor lacks", target.name,
                       missing_features(target));
  if (execution != Execution::kEmulated) return std::nullopt;
  if (auto message = missing_tool(target, Tool::kCompiler)) return message;
  return missing_tool(target, Tool::kEmulator);
}

int emulated_sve_bits() {
  const std::string given = environment("ZEROWORD_SVE_BITS");
  if (given.empty()) return 256;
  const auto bits = static_cast<unsigned>(parse_whole_number(given, "ZEROWORD_SVE_BITS", {128, 2048}));
  if (!std::has_single_bit(bits)) throw InputError("ZEROWORD_SVE_BITS must be 128, 256, 512, 1024 or 2048");
  return static_cast<int>(bits);
}

std::string emulator_of(const Target& target) {
  if (execution_of(target) != Execution::kEmulated) return "";
  const std::string program = require_tool(target, Tool::kEmulator);
  return needs_feature(target, "sve")
             ? fmt::format("{} with {}-bit vectors", program, emulated_bits_for(target))
             : program;
}

std::vector<std::string> guest_launcher(const Target& target, int sve_bits) {
  std::vector<std::string> words;
  if (sve_bits != 0 || execution_of(target) == Execution::kEmulated)
    words = {require_tool(target, Tool::kEmulator), "-cpu", emulated_processor(target, sve_bits), "-U",
             "LD_PRELOAD"};
  const std::filesystem::path loader = guest_loader(target);
  words.insert(words.end(), {loader.string(), "--library-path", loader.parent_path().string()});
  return words;
}

}  // namespace zeroword::codegen
