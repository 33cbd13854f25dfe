#include "host/codegen/package/python/texts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/base/errors.hpp"

namespace zeroword::package::python {
namespace {

using formula::Signature;

// An array of elements is a tuple, and so are several results.
Signature signature_of(const formula::Formula& formula) {
  if (!formula.signature.result.empty()) return formula.signature;
  const auto shape_of = [](const formula::Parameter& each) {
    const std::string degrees(each.count, each.degree == 1 ? '1' : '2');
    return each.count == 1 ? degrees : "(" + degrees + ")";
  };
  Signature signature;
  for (const formula::Parameter& each : formula.arguments)
    signature.arguments.push_back({each.name, shape_of(each)});
  for (const formula::Parameter& each : formula.results) signature.result += shape_of(each);
  if (formula.results.size() > 1) signature.result = "(" + signature.result + ")";
  return signature;
}

// What the stubs promise of a result, what they ask of an argument, or what a file declares.
enum class Notation { kResult, kArgument, kFile };

// Takes one shape from the front.
std::string next_annotation(std::string_view& shape, Notation notation) {
  const char first = shape.front();
  shape.remove_prefix(1);
  const bool is_argument = notation == Notation::kArgument;
  if (first != '(') return std::string(is_argument ? "_In" : "") + (first == '1' ? "Fp" : "Fp2");
  std::vector<std::string> items;
  while (shape.front() != ')') {
    std::string item = next_annotation(shape, notation);
    if (!is_argument || std::ranges::count(items, item) == 0) items.push_back(std::move(item));
  }
  shape.remove_prefix(1);
  if (is_argument) return fmt::format("_Sequence[{}]", fmt::join(items, " | "));
  return fmt::format("{}tuple[{}]", notation == Notation::kResult ? "_b." : "", fmt::join(items, ", "));
}

std::string annotation(std::string_view shape, Notation notation) { return next_annotation(shape, notation); }

std::string stub_of(const std::string& name, const Signature& signature) {
  std::string arguments;
  for (const Signature::Argument& each : signature.arguments)
    arguments += fmt::format("\n    {}: {},", each.name, annotation(each.shape, Notation::kArgument));
  return fmt::format("def {}({}{}) -> {}: ...\n", name, arguments, arguments.empty() ? "" : "\n",
                     annotation(signature.result, Notation::kResult));
}

// The first line is the signature that `inspect` reads.
std::string docstring_of(const std::string& name, const Signature& signature) {
  std::string names;
  std::vector<std::string> declared;
  for (const Signature::Argument& each : signature.arguments) {
    names += ", " + each.name;
    declared.push_back(each.name + ": " + annotation(each.shape, Notation::kFile));
  }
  return fmt::format(R"({}($module, /{})\n--\n\nThe compiled formula ({}) -> {}.)", name, names,
                     fmt::join(declared, ", "), annotation(signature.result, Notation::kFile));
}

// Into the arrays r and a.
std::string pointers_of(const field::Plan& plan, const formula::Formula& formula) {
  std::vector<std::string> pointers;
  const auto add = [&](std::span<const formula::Parameter> parameters, const char* qualifier, char array) {
    int next = 0;
    for (const formula::Parameter& each : parameters) {
      pointers.push_back(fmt::format("({}{} *)({} + {})", qualifier, type_in(plan, each), array,
                                     std::exchange(next, next + each.numbers())));
    }
  };
  add(formula.results, "", 'r');
  add(formula.arguments, "const ", 'a');
  return fmt::format("{}", fmt::join(pointers, ",\n      "));
}

}  // namespace

std::string filled(std::string_view file, const std::string& name, const field::Values& values) {
  static const std::map<std::string_view, std::string_view> texts{
#include "python_templates.inc"
  };
  return field::fill_text(texts.at(file), name, values);
}

void require_python_names(std::span<const formula::Formula> formulas) {
  static constexpr std::array<std::string_view, 7> kExported{"Fp",    "Fp2",    "MODULUS", "NONRESIDUE",
                                                             "BYTES", "TARGET", "batch"};
  for (const formula::Formula& formula : formulas) {
    if (std::ranges::count(kExported, formula.name) != 0)
      throw InputError(fmt::format("the Python package has the name {0} for itself: rename the function {0}",
                                   formula.name));
    // The parser has refused the keywords.
    if (std::ranges::count(formula.signature.arguments, "__debug__", &Signature::Argument::name) != 0)
      throw InputError(
          fmt::format("Python keeps the name __debug__: rename that argument of {}", formula.name));
  }
}

field::Values formula_values(const field::Plan& plan, std::span<const formula::Routine> routines) {
  field::Values values{{"FORMULAS", ""}, {"TABLE", ""}, {"FUNCTIONS", ""}};
  int most_numbers = 1;
  for (std::size_t index = 0; index < routines.size(); ++index) {
    const formula::Formula& formula = routines[index].formula;
    const Signature signature = signature_of(formula);
    std::string parameters;
    for (const Signature::Argument& each : signature.arguments)
      parameters += fmt::format(R"({{"{}", "{}"}}, )", each.name, each.shape);
    values["FORMULAS"] += filled("formula.h", plan.name,
                                 {{"INDEX", std::to_string(index)},
                                  {"PARAMETERS", parameters},
                                  {"SYMBOL", symbol_in(plan, routines[index])},
                                  {"POINTERS", pointers_of(plan, formula)}});
    values["TABLE"] += fmt::format(
        "\n    {{{{\"{1}\", METHOD(call{0}), METH_FASTCALL | METH_KEYWORDS,\n      \"{2}\"}},"
        "\n     {3}, parameters{0}, \"{4}\", run{0}}},",
        index, formula.name, docstring_of(formula.name, signature), signature.arguments.size(),
        signature.result);
    values["FUNCTIONS"] += stub_of(formula.name, signature);
    most_numbers = std::max({most_numbers, numbers_of(formula.arguments), numbers_of(formula.results)});
  }
  values["MOST_NUMBERS"] = std::to_string(most_numbers);
  return values;
}

}  // namespace zeroword::package::python
