#include "host/codegen/package/rust/kernels.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/package/rust/texts.hpp"
#include "host/codegen/run/cache.hpp"
#include "host/proof/contract.hpp"

namespace zeroword::package::rust {
namespace {

using field::SourceFile;

struct Format {
  codegen::ObjectFormat format;
  std::string_view name;
  std::string_view condition;
};

// Without a system there may be no red zone, and in an enclave no CPUID.
constexpr std::array<Format, 3> kFormats{
    {{codegen::ObjectFormat::kElf, "elf",
      R"(any(target_os = "linux", target_os = "android", target_os = "freebsd", target_os = "netbsd", )"
      R"(target_os = "openbsd", target_os = "dragonfly", target_os = "illumos"))"},
     {codegen::ObjectFormat::kMachO, "macho", R"(target_vendor = "apple")"},
     {codegen::ObjectFormat::kCoff, "coff", R"(target_os = "windows")"}}};

// The parameter of the .irp around the kernels.
constexpr const char* kTag = "\\tag";

std::vector<std::string> lines_of(const std::string& text) { return absl::StrSplit(text, '\n'); }

// With kTag after each symbol and label. Link-time optimisation joins the assembler of all crates, so even
// the local ones must differ.
std::string tagged(const std::string& text, const std::string& name) {
  const auto is_in_symbol = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  std::vector<std::string> lines = lines_of(text);
  for (std::string& line : lines) {
    if (line.starts_with("/*") || line.starts_with(" *")) continue;
    for (auto first = line.begin(); (first = std::find_if(first, line.end(), is_in_symbol)) != line.end();) {
      const std::string_view word(first, std::find_if_not(first, line.end(), is_in_symbol));
      const bool is_symbol =
          word.starts_with(".L") || word.starts_with(name + "_") || word.starts_with(name + "2_");
      const auto end = first - line.begin() + std::ssize(word);
      if (is_symbol) line.insert(end, kTag);
      first = line.begin() + end + (is_symbol ? std::ssize(std::string_view(kTag)) : 0);
    }
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string lines_where(const std::string& text, bool are_contracts) {
  std::string kept;
  for (const std::string& line : lines_of(text)) {
    if (line.starts_with(proof::kContractMargin) == are_contracts) kept.append(line).append("\n");
  }
  return kept;
}

std::string macros_of(const Machine& machine, const Format& format) {
  return "\n.set .Lzw.hidden, 1\n" +
         codegen::assembler_macros(codegen::find_target(machine.target), format.format);
}

std::string text_in(const std::filesystem::path& file) {
  return absl::StrReplaceAll(text_of_file(file), {{"\r\n", "\n"}});
}

// That of the origin mark in the first line, or nothing.
std::string field_name_in(const std::string& text) {
  const std::string mark = field::origin_mark("?"), before = mark.substr(0, mark.find('?'));
  const std::size_t at = text.find(before), first = at + before.size();
  return at < text.find('\n') ? text.substr(first, text.find('.', first) - first) : "";
}

// The Rust around the kernels keeps its elements by these, so a proof for others says nothing of it.
std::string contradiction_in(const std::string& constants, const std::string& name,
                             const proof::Promises& promises) {
  const auto product =
      std::ranges::find(promises.contracts, field::kernel_symbol(name, "fp2-mul"), &proof::Contract::symbol);
  if (product == promises.contracts.end() || product->results.empty()) return "fp2-mul has no contract";
  const proof::Result& real = product->results[0];
  const auto square_of_i = std::ranges::find(real.value, std::vector{1, 3}, &proof::Monomial::inputs);
  const int limbs = real.operand.size;
  const std::map<std::string, std::string> facts{
      {"LIMBS: usize", std::to_string(limbs)},
      {"P: Limbs", limbs_literal(promises.p, limbs)},
      {"LIMIT: Limbs", limbs_literal(real.operand.max + 1, limbs)},
      {"IS_PLAIN: bool", fmt::format("{}", real.scale == 1)},
      {"NONRESIDUE: i32", square_of_i == real.value.end() ? "0" : square_of_i->factor.decimal()}};
  for (const auto& [constant, value] : facts) {
    if (constants.find(fmt::format("\npub(crate) const {} = {};", constant, value)) == std::string::npos)
      return fmt::format("the contracts need another {} than src/constants.rs has",
                         constant.substr(0, constant.find(':')));
  }
  return "";
}

// Why the assembler would get another text than the checker, or nothing.
std::string difference_in(const std::filesystem::path& directory, const Machine& machine, bool is_tagged) {
  if (!is_tagged) return fmt::format("{} must follow each symbol, and nothing else", kTag);
  const std::vector<std::string> names = kernel_file_names(machine);
  for (std::size_t i = 0; i < kFormats.size(); ++i) {
    const std::string text = text_in(directory / names[i + 1]);
    const std::size_t end = text.find("*/");
    if (!text.starts_with("/* ") || end == std::string::npos ||
        text.substr(end + 2) != macros_of(machine, kFormats.at(i)))
      return fmt::format("the macros in {} are changed, or from another version of zeroword", names[i + 1]);
  }
  return "";
}

// The checker counts the lines of the prelude, which the crate's file lacks.
void renumber(std::string& failure, std::ptrdiff_t prelude_lines) {
  constexpr std::string_view kLine = "line ";
  const std::size_t at = failure.find(kLine), first = at + kLine.size();
  if (at == std::string::npos) return;
  const std::size_t digits = std::min(failure.find_first_not_of("0123456789", first), failure.size()) - first;
  if (digits != 0)
    failure.replace(first, digits, std::to_string(std::stol(failure.substr(first)) - prelude_lines));
}

}  // namespace

std::vector<std::string> kernel_file_names(const Machine& machine) {
  std::vector names{fmt::format("kernels/{}.s", machine.architecture)};
  for (const Format& format : kFormats)
    names.push_back(fmt::format("kernels/{}_{}.s", machine.architecture, format.name));
  return names;
}

std::vector<SourceFile> kernel_files(const Machine& machine, const std::string& name,
                                     std::span<const SourceFile> library) {
  const auto text_of = [&](const std::string& file) -> const std::string& {
    return std::ranges::find(library, file, &SourceFile::name)->text;
  };
  const std::string heading = field::file_heading(name, " * "),
                    body(codegen::kernels_body(text_of(name + "_kernels.S")));
  const std::vector<std::string> names = kernel_file_names(machine);
  std::vector<SourceFile> files{
      {names[0],
       filled(
           "kernels.s",
           {{"HEADING", heading},
            {"CONTRACTS", lines_where(text_of(name + ".h"), true)},
            {"KERNELS", tagged(absl::StrReplaceAll(lines_where(body, false), {{"/*\n */\n", ""}}), name)}})}};
  for (const Format& format : kFormats)
    files.push_back({names[files.size()], fmt::format("/* {} */{}", heading, macros_of(machine, format))});
  return files;
}

field::Values machine_values(std::span<const SourceFile> files) {
  if (files.empty()) return {{"CONDITION", "any()"}, {"DIGEST", ""}, {"ASSEMBLIES", ""}};
  std::string texts, assemblies, architectures, systems;
  for (const SourceFile& file : files) texts += file.text;
  for (const Format& format : kFormats) systems += fmt::format("\n        {},", format.condition);
  for (const Machine& machine : kMachines) {
    architectures += fmt::format("\n        target_arch = \"{}\",", machine.architecture);
    for (const Format& format : kFormats) {
      assemblies +=
          fmt::format("\n    #[cfg(all(target_arch = \"{0}\", {1}))]\n    assemble!(\"{0}\", \"{2}\");\n",
                      machine.architecture, format.condition, format.name);
    }
  }
  return {{"CONDITION",
           fmt::format("all(\n    not(miri), not(feature = \"portable\"), target_pointer_width = "
                       "\"64\", target_endian = \"little\",\n    any({}\n    ),\n    any({}\n    ),\n)",
                       architectures, systems)},
          {"DIGEST", codegen::digest(texts).substr(0, 16)},
          {"ASSEMBLIES", assemblies}};
}

std::vector<KernelVerdict> verify_crate(const std::filesystem::path& directory) {
  std::error_code error;
  if (!std::filesystem::exists(directory / "src/machines.rs", error)) return {};
  const std::string constants = text_in(directory / "src/constants.rs");
  const std::string name = field_name_in(constants);
  if (name.empty()) return {};
  if (std::ranges::none_of(kMachines, [&](const Machine& machine) {
        return std::filesystem::exists(directory / kernel_file_names(machine)[0], error);
      }))
    throw Error("the crate has no kernels in assembler, so it is tested only");
  std::vector<KernelVerdict> verdicts;
  for (const Machine& machine : kMachines) {
    const std::string file = kernel_file_names(machine)[0], text = text_in(directory / file),
                      untagged = absl::StrReplaceAll(text, {{kTag, ""}}),
                      prelude = codegen::kernels_prelude(codegen::find_target(machine.target)),
                      difference = difference_in(directory, machine, tagged(untagged, name) == text);
    const auto contradiction = [&](const proof::Promises& promises) {
      return difference.empty() ? contradiction_in(constants, name, promises) : difference;
    };
    for (KernelVerdict& verdict :
         verify_kernels(name, {file, text}, {file, prelude + untagged}, contradiction)) {
      renumber(verdict.failure, std::ranges::count(prelude, '\n'));
      verdicts.push_back(std::move(verdict));
    }
  }
  return verdicts;
}

}  // namespace zeroword::package::rust
