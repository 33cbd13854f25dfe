#include "host/bench/estimate/estimator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "host/base/errors.hpp"
#include "host/base/paths.hpp"
#include "host/base/process.hpp"
#include "host/base/unicode.hpp"
#include "host/bench/estimate/listing.hpp"
#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/run/cache.hpp"
#include "host/codegen/run/toolchain.hpp"

namespace zeroword {
namespace {

using Words = std::vector<std::string>;

// Where the program's file begins in memory.
constexpr std::uint64_t kImageBase = 0x400000;

std::string tool_output(Words command, const Words& more) {
  command.insert(command.end(), more.begin(), more.end());
  ProcessResult result = run_process(command);
  if (result.status == 0) return std::move(result.output);
  throw Error(fmt::format("{} failed in an estimate (status {}): {}", command.front(), result.status,
                          shortened(result.output, 1000)));
}

std::string line_with(const std::string& text, std::string_view part) {
  const std::size_t at = text.find(part);
  if (at == std::string::npos) return "";
  const std::size_t start = text.find_first_not_of(' ', text.rfind('\n', at) + 1);
  return text.substr(start, text.find('\n', at) - start);
}

// The table of cores is that of version 19. Version 14 lacks the newer models, and takes others in silence.
std::string llvm_suffix() {
  for (const char* suffix : {"-19", "-20", "-21", "-18", ""}) {
    if (find_program(fmt::format("llvm-mca{}", suffix)) &&
        find_program(fmt::format("llvm-objdump{}", suffix)))
      return suffix;
  }
  throw Error("estimates need llvm-mca and llvm-objdump, which are not in PATH: install the package llvm-19");
}

// Calls the function on four arrays of zeros, and exits.
std::string calling_program(const codegen::EstimateTools& tools, const std::string& function) {
  std::string text = tools.directives + ".text\n.globl _start\n.type _start, %function\n_start:\n" +
                     fmt::format(fmt::runtime(tools.caller), function);
  for (int i = 0; i < 4; ++i) text += fmt::format(".local array{0}\n.comm array{0}, 262144, 64\n", i);
  return text + ".section .note.GNU-stack,\"\",%progbits\n";
}

void patch_for_emulator(const codegen::EstimateTools& tools, const std::filesystem::path& program,
                        const Listing& listing) {
  std::fstream file(program, std::ios::in | std::ios::out | std::ios::binary);
  for (auto entry = listing.begin(); entry != listing.end() && std::next(entry) != listing.end(); ++entry) {
    const std::string bytes = tools.for_emulator(entry->second, std::next(entry)->first - entry->first);
    if (!bytes.empty()) file.seekp(static_cast<std::streamoff>(entry->first - kImageBase)) << bytes;
  }
  if (!file.flush()) throw Error(fmt::format("cannot write {}: {}", program.string(), std::strerror(errno)));
}

}  // namespace

Estimator::Estimator(const Core& core) : setup_(core.architecture->estimate_tools(core)) {
  const std::string suffix = llvm_suffix();
  const std::string triple = setup_.llvm_triple, cpu(llvm_cpu(core));
  analyser_ = {"llvm-mca" + suffix, "-mtriple=" + triple, "-mcpu=" + cpu};
  disassembler_ = {"llvm-objdump" + suffix, "--triple=" + triple, "--mcpu=" + cpu};
  if (!setup_.llvm_attributes.empty()) {
    analyser_.push_back("-mattr=" + setup_.llvm_attributes);
    disassembler_.push_back("--mattr=" + setup_.llvm_attributes);
  }

  // The toolchain is asked for by a target.
  const std::string name = fmt::format("code for {}", core.name);
  const codegen::Target plain{.name = name, .architecture = core.architecture};
  macros_ = assembler_macros(plain, codegen::ObjectFormat::kElf);
  compiler_ = setup_.compiler_flags;
  compiler_.insert(compiler_.begin(), codegen::require_tool(plain, codegen::Tool::kCompiler));
  emulator_ = {
      codegen::require_tool(plain, codegen::Tool::kEmulator), "-cpu",
      core.sve_bits == 0 ? "max" : fmt::format("max,sve-default-vector-length={}", core.sve_bits / 8)};
  // qemu 8.1 renamed the flag.
  const bool is_renamed =
      run_process({emulator_.front(), "-h"}).output.find("-one-insn-per-tb") != std::string::npos;
  emulator_.emplace_back(is_renamed ? "-one-insn-per-tb" : "-singlestep");

  const std::string llvm = line_with(tool_output({analyser_.front()}, {"--version"}), "LLVM version");
  const std::size_t number = llvm.find_first_of("0123456789");
  if (number == std::string::npos || std::strtol(&llvm[number], nullptr, 10) < 18)
    throw Error(
        fmt::format("estimates need llvm-mca 18 or later, not '{}': install the package llvm-19", llvm));
  const std::string compiler = tool_output({compiler_.front()}, {"--version"});
  tools_ = fmt::format("llvm-mca {}; {}", llvm.substr(number), compiler.substr(0, compiler.find('\n')));
}

CallCost Estimator::cost(const std::string& source, codegen::Language language,
                         const std::string& function) const {
  const codegen::BuildFolder folder(data_directory() / "kernels");
  folder.write("function", {language == codegen::Language::kC ? source : macros_ + source, language});
  folder.write("start.s", {calling_program(setup_, function), codegen::Language::kAssembler});
  build(folder.path(), language);
  const Words path = executed(folder.path());
  if (path.empty()) throw Error(fmt::format("{} logged no instruction of {}", emulator_.front(), function));
  std::string text;
  for (const std::string& instruction : path) text += setup_.for_model(instruction);
  folder.write("path.s", {text, codegen::Language::kAssembler});
  // Enough calls that filling the pipeline, which happens once, is under 1% of the whole.
  const std::size_t calls = std::clamp<std::size_t>(12000 / path.size(), 1, 1000);
  const double each = cycles(folder.path(), calls);
  return {path.size(), each, calls == 1 ? each : std::max(each, cycles(folder.path(), 1))};
}

void Estimator::build(const std::filesystem::path& folder, codegen::Language language) const {
  Words flags{"-static", "-nostdlib", fmt::format("-Wl,-Ttext-segment={:#x}", kImageBase),
              folder / "start.s"};
  if (language == codegen::Language::kC) {
    flags.insert(flags.end(), {"-O3", "-pipe", "-ffreestanding", "-fno-stack-protector", "-x", "c"});
  } else {
    flags.insert(flags.end(), setup_.assembler_flags.begin(), setup_.assembler_flags.end());
    flags.insert(flags.end(), {"-x", "assembler-with-cpp"});
  }
  flags.insert(flags.end(), {folder / "function", "-o", folder / "program"});
  tool_output(compiler_, flags);
}

Words Estimator::executed(const std::filesystem::path& folder) const {
  const std::filesystem::path program = folder / "program", log = folder / "log";
  const Listing listing =
      read_listing(tool_output(disassembler_, {"-d", "--no-show-raw-insn", program}), setup_.comment);
  if (setup_.for_emulator != nullptr) patch_for_emulator(setup_, program, listing);
  tool_output(emulator_, {"-d", "exec,nochain", "-D", log, program});

  Words path;
  std::ifstream lines(log);
  // "Trace 0: 0x7f12 [base/address/flags/flags] symbol"
  for (std::string line; std::getline(lines, line);) {
    const std::size_t slash = line.find('/');
    if (!line.starts_with("Trace") || slash == std::string::npos) continue;
    const auto entry = listing.find(std::strtoull(&line[slash + 1], nullptr, 16));
    if (entry == listing.end())
      throw Error("an instruction was executed that the disassembly lacks: " + line);
    if (!entry->second.empty()) path.push_back(entry->second);
  }
  return path;
}

double Estimator::cycles(const std::filesystem::path& folder, std::size_t calls) const {
  const std::string report = tool_output(analyser_, {fmt::format("-iterations={}", calls), "-all-views=false",
                                                     "-summary-view", folder / "path.s"});
  // It goes on after a line that it cannot read.
  const std::string refusal = line_with(report, "error:"), total = line_with(report, "Total Cycles:");
  if (!refusal.empty() || total.empty())
    throw Error(fmt::format("{} failed in an estimate: {}", analyser_.front(), shortened(report, 1000)));
  // What is left of filling the pipeline would otherwise part kernels that tie.
  return std::max(1.0,
                  std::round(std::strtod(&total[total.find(':') + 1], nullptr) / static_cast<double>(calls)));
}

}  // namespace zeroword
