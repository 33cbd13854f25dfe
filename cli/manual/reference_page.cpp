// reference.md.in, with a table of the program's in place of each @WORD@.
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/manual/manual.hpp"
#include "cli/output/cell.hpp"
#include "host/base/errors.hpp"
#include "host/bench/estimate/cores.hpp"
#include "host/bench/plan.hpp"
#include "host/codegen/recipes/operation.hpp"
#include "host/codegen/recipes/recipe.hpp"
#include "host/number/published.hpp"
#include "host/number/text.hpp"
#include "host/protocols/formulas.hpp"
#include "host/search/spec/flags.hpp"

namespace zeroword::cli {
namespace {

// Plain text that Markdown shows as it is. What stands between backticks is code already.
std::string md_text(std::string_view text) {
  std::string escaped;
  bool is_code = false;
  for (const char c : text) {
    if (c == '`') is_code = !is_code;
    if (!is_code && std::string_view("\\*<$~").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string md_code(std::string_view text) { return fmt::format("`{}`", text); }

template <class Names>
std::string md_codes(const Names& names) {
  return names.empty() ? "" : fmt::format("`{}`", fmt::join(names, "`, `"));
}

std::string md_row(std::initializer_list<std::string> cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += " " + absl::StrReplaceAll(cell, {{"|", "\\|"}}) + " |";
  return row + "\n";
}

std::string md_flag_rows(const std::vector<Option>& options) {
  std::string rows;
  for (const Option& option : options) {
    const std::string value = option.value.empty() ? "" : " " + option.value;
    rows += md_row({md_code("--" + option.name + value), md_text(option.help)});
  }
  return rows;
}

// Indented lines keep their layout. Below "Examples:" they are commands, whose flags the manual's test
// checks.
std::string md_notes(std::string_view notes) {
  std::string text;
  std::string_view previous;
  for (const std::string_view line : split_at(notes, "\n")) {
    const bool is_indented = line.starts_with("  "), was_indented = previous.starts_with("  ");
    if (is_indented && !was_indented)
      text += previous.starts_with("Example") ? "\n```shell\n" : "\n```text\n";
    if (was_indented && !is_indented) text += line.empty() ? "```\n" : "```\n\n";
    text += (is_indented ? std::string(line.substr(2)) : md_text(line)) + "\n";
    previous = line;
  }
  return previous.starts_with("  ") ? text + "```\n" : text;
}

std::string md_commands(const Command& parent, const std::string& path) {
  std::string text;
  for (const Command& command : parent.commands) {
    const std::string name = path + command.name;
    text += fmt::format("\n{} {}\n\n`zeroword {}`: {}.\n", path.empty() ? "###" : "####", name,
                        usage_line(name, command), md_text(command.summary));
    if (!command.options.empty()) text += "\n| Flag | Meaning |\n|---|---|\n" + md_flag_rows(command.options);
    if (!command.notes.empty()) text += "\n" + md_notes(command.notes);
    text += md_commands(command, name + " ");
  }
  return text;
}

std::string md_definition_rows(std::span<const Definition> definitions) {
  std::string rows;
  for (const Definition& one : definitions)
    rows += md_row({md_codes(split_at(one.term, " ")), md_text(one.meaning)});
  return rows;
}

std::string md_preset_rows() {
  std::string rows;
  for (const Preset& preset : presets()) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : preset.flags) {
      const bool is_switch = find_search_flag(name)->kind == FlagKind::kSwitch;
      flags.push_back("--" + name + (is_switch ? "" : " " + shell_word(value)));
    }
    rows += md_row({md_code(preset.name), md_code(fmt::to_string(fmt::join(flags, " ")))});
  }
  return rows;
}

std::string md_prime_rows() {
  std::string rows;
  for (const auto& primes : {published_primes(), best_primes()}) {
    for (const PublishedPrime& prime : primes)
      rows += md_row({md_code(prime.name), md_text(prime.scheme), md_text(prime.date)});
  }
  return rows;
}

// "24 to 32, 52"
std::string radices_taken_by(const codegen::Target& target) {
  const auto takes = [&](int radix) {
    try {
      codegen::require_radix(target, radix);
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  std::vector<std::string> runs;
  for (int first = 1; first <= 64; ++first) {
    if (!takes(first)) continue;
    int last = first;
    while (takes(last + 1)) ++last;
    runs.push_back(last == first ? std::to_string(first) : fmt::format("{} to {}", first, last));
    first = last;
  }
  return fmt::to_string(fmt::join(runs, ", "));
}

std::string md_target_rows() {
  std::string rows;
  for (const codegen::Target& target : codegen::targets()) {
    const Core* core = default_core(target);
    rows += md_row({md_code(target.name), target.language == codegen::Language::kC ? "C" : "assembler",
                    radices_taken_by(target), std::to_string(target.lanes),
                    md_codes(codegen::features_of(target)), core == nullptr ? "" : md_code(core->name)});
  }
  return rows;
}

std::string md_cores() {
  std::vector<std::string_view> names;
  for (const Core& core : modelled_cores()) names.push_back(core.name);
  return md_codes(names) + ".\n";
}

std::string md_operation_rows() {
  std::string rows;
  for (const codegen::Operation& operation : codegen::operations())
    rows += md_row({md_code(operation.name), md_text(operation.summary)});
  return rows;
}

std::string md_library_operations() {
  std::vector<std::string> names = bench_operations();
  std::erase_if(names, [](const std::string& name) { return !codegen::recipes(name).empty(); });
  return md_codes(names) + ".\n";
}

// Algorithms that serve the same operations on the same targets share a row.
std::string md_algorithm_rows() {
  using Names = std::vector<std::string_view>;
  std::map<std::pair<Names, std::string_view>, Names> operations_of;
  for (const codegen::Operation& operation : codegen::operations()) {
    for (const codegen::Recipe& recipe : codegen::recipes(operation.name))
      operations_of[{recipe.targets, recipe.name}].push_back(operation.name);
  }
  std::map<std::pair<Names, Names>, Names> groups;
  for (const auto& [algorithm, operations] : operations_of)
    groups[{algorithm.first, operations}].push_back(algorithm.second);
  std::string rows;
  for (const auto& [group, names] : groups)
    rows += md_row({md_codes(names), md_codes(group.second), md_codes(group.first)});
  return rows;
}

std::string md_workload_rows() {
  std::string rows;
  for (const protocols::Workload& workload : protocols::workloads()) {
    std::vector<std::string> operations(workload.parts.size());
    for (int part = 0; part < std::ssize(operations); ++part) operations[part] = workload.operation(part);
    std::vector<std::string_view> algorithms(workload.algorithms.size());
    std::ranges::transform(workload.algorithms, algorithms.begin(), &protocols::Algorithm::name);
    rows += md_row(
        {md_code(workload.name), md_text(workload.summary), md_codes(operations), md_codes(algorithms)});
  }
  return rows;
}

}  // namespace

std::string reference_page(const Command& program) {
  const std::map<std::string, std::string_view> templates{
#include "manual.inc"
  };
  return absl::StrReplaceAll(std::string(templates.at("reference.md")),
                             {{"@FLAGS@\n", md_flag_rows(common_flags(program))},
                              {"\n@COMMANDS@\n", md_commands(program, "")},
                              {"@EXIT_STATUSES@\n", md_definition_rows(exit_statuses())},
                              {"@ENVIRONMENT@\n", md_definition_rows(environment_variables())},
                              {"@PRESETS@\n", md_preset_rows()},
                              {"@PRIMES@\n", md_prime_rows()},
                              {"@TARGETS@\n", md_target_rows()},
                              {"@CORES@\n", md_cores()},
                              {"@OPERATIONS@\n", md_operation_rows()},
                              {"@LIBRARY_OPERATIONS@\n", md_library_operations()},
                              {"@ALGORITHMS@\n", md_algorithm_rows()},
                              {"@WORKLOADS@\n", md_workload_rows()},
                              {"@FORMULAS@\n", md_codes(protocols::builtin_formulas()) + ".\n"}});
}

}  // namespace zeroword::cli
