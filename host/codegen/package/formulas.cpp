#include "host/codegen/package/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include <utility>
#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/formula/evaluate.hpp"
#include "host/codegen/formulas/files.hpp"
#include "host/codegen/library/field.hpp"
#include "host/codegen/library/self_test.hpp"
#include "host/codegen/library/sources.hpp"
#include "host/codegen/library/templates.hpp"

namespace zeroword::package {
namespace {

using formula::Method;
using formula::named_methods;
using formula::Routine;

// The parameters have the user's names in a comment alone, where they cannot be words or macros of C.
std::string declaration_of(const field::Plan& plan, const Routine& routine) {
  const auto names = [](const std::vector<formula::Parameter>& parameters) {
    std::string text;
    for (const formula::Parameter& each : parameters)
      text +=
          (text.empty() ? "" : ", ") + each.name + (each.count > 1 ? fmt::format("[{}]", each.count) : "");
    return text;
  };
  const formula::Formula& formula = routine.formula;
  return fmt::format(
      "\n/* {} = {}({})\n * {}{} */\n{}{};\n", names(formula.results), formula.name, names(formula.arguments),
      field::counts_text(counts_of(plain_calls(formula, plan.layout.nonresidue()).calls)),
      routine.method == Method::kPacked ? "\n * Packed: it computes one instance. All lanes of each argument "
                                          "must be equal, and those of each result are."
                                        : "",
      field::linkage_of(plan), function_head(plan, routine));
}

void add_formula_test(field::Part& part, const field::Plan& plan, const Routine& routine,
                      std::mt19937_64& random) {
  const formula::Formula& formula = routine.formula;
  const int inputs = numbers_of(formula.arguments);
  field::TestCall call{symbol_in(plan, routine), "", inputs};
  std::vector<field::Element> cases(3, field::Element(inputs, plan.layout.p() - 1));
  for (field::Element& numbers : cases) {
    if (!call.expected.empty())
      std::ranges::generate(numbers, [&] { return field::random_below(plan.layout.p(), random); });
    call.expected.push_back({evaluate(formula, plan.layout, numbers)});
  }
  std::vector<std::string> arguments;
  for (const auto& [parameters, first] :
       {std::pair(&formula.results, inputs), std::pair(&formula.arguments, 0)}) {
    int next = first;
    for (const formula::Parameter& each : *parameters)
      arguments.push_back(
          fmt::format("({} *)(m + {})", type_in(plan, each), std::exchange(next, next + each.numbers())));
  }
  call.statement = fmt::format("{}({})", call.name, fmt::join(arguments, ", "));
  const auto add = [&](const std::string& suffix, const std::vector<field::Element>& some,
                       const field::TestCall& each) {
    field::add_test(part, plan, fmt::format("{}_formula_test{}_{}", plan.name, suffix, formula.name), some,
                    inputs + numbers_of(formula.results), {each});
  };
  if (routine.method != Method::kPacked) return add("", cases, call);
  // A test of one case has it in every lane.
  for (std::size_t k = 0; k < cases.size(); ++k)
    add(std::to_string(k), {cases[k]}, {call.name, call.statement, call.first, {call.expected[k]}});
}

}  // namespace

std::vector<std::string> take_formula_words(std::vector<std::string>& words) {
  return field::take_words(words, {"formula"});
}

PinnedRoutines pin_routines(const field::Plan& plan, std::span<const formula::Formula> formulas,
                            std::span<const std::string> words) {
  std::map<std::string, std::string> pins;  // by function; "" for all
  for (const std::string& word : words) {
    const std::size_t equals = std::min(word.find('='), word.size()),
                      start = std::min(word.find('.'), equals - 1) + 1;
    const std::string name = word.substr(start, equals - start),
                      method = word.substr(std::min(equals + 1, word.size()));
    if (!name.empty()) formula::find_formula(formulas, name);
    if (method != "auto" && !named_methods().contains(method))
      throw InputError(
          fmt::format("unknown algorithm '{}' of a formula; choose from: auto, fused, packed, plain",
                      excerpt_of(method)));
    if (method == "fused" && !formula::can_fuse(plan))
      throw InputError(fmt::format(
          "algorithm fused does not fit: target {} has only plain calls for this prime", plan.target->name));
    if (method == "packed" && !formula::can_pack(plan))
      throw InputError(
          fmt::format("algorithm packed does not fit: it needs an element in each of several lanes, which "
                      "target {} lacks",
                      plan.target->name));
    if (!pins.emplace(name, method).second) throw InputError("a formula is given two algorithms");
  }
  pins.emplace("", "auto");
  PinnedRoutines pinned{routines_of(formulas, formula::likeliest_method(plan), "fp_")};
  for (Routine& routine : pinned.routines) {
    const std::string& method = pins.at(pins.contains(routine.formula.name) ? routine.formula.name : "");
    pinned.is_open.push_back(method == "auto" && formula::can_fuse(plan));
    if (method != "auto") routine.method = named_methods().at(method);
  }
  return pinned;
}

void require_free_names(const field::Plan& plan, std::span<const Routine> routines,
                        std::span<const field::Part> others) {
  std::set<std::string> taken;
  for (const field::SourceFile& file : field::library_files(plan, others)) {
    for (std::size_t at = 0; (at = file.text.find(plan.name + "_", at)) != std::string::npos;) {
      const auto first = file.text.begin() + static_cast<std::ptrdiff_t>(at);
      at += taken.emplace(first, std::find_if_not(first, file.text.end(), field::is_in_identifier))
                .first->size();
    }
  }
  for (const Routine& routine : routines) {
    const std::string& name = routine.formula.name;
    if (taken.contains(symbol_in(plan, routine)) || name.starts_with("formula_"))
      throw InputError(fmt::format("the library has the name {} for itself: rename the function {}",
                                   symbol_in(plan, routine), name));
  }
}

field::Part formula_part(const field::Plan& plan, const std::string& file, std::span<const Routine> routines,
                         std::span<const field::Part> others) {
  require_free_names(plan, routines, others);
  field::Part part = compile(plan, "formula", routines).part;
  // The command stands in a comment, and may be pasted into a shell.
  const std::string base = std::filesystem::path(file).filename();
  const bool is_plain_name =
      std::ranges::all_of(base, [](char c) { return field::is_in_identifier(c) || c == '.' || c == '-'; });
  part.flag = "--formula " + (is_plain_name && !base.empty() ? base : "FILE");
  part.declarations =
      "/* ---- Formulas ----\n * Results come first. Each may be the same object as any argument of its "
      "type, but not as another result. */\n";
  std::mt19937_64 random(plan.layout.p().low_word());
  for (const Routine& routine : routines) {
    const std::string& method = std::ranges::find_if(named_methods(), [&](const auto& each) {
                                  return each.second == routine.method;
                                })->first;
    if (part.algorithms.empty()) part.algorithms = fmt::format("formula={}", method);
    if (routine.method != routines[0].method)
      part.algorithms += fmt::format(",formula.{}={}", routine.formula.name, method);
    part.declarations += declaration_of(plan, routine);
    add_formula_test(part, plan, routine, random);
  }
  return part;
}

}  // namespace zeroword::package
