#include "host/codegen/package/rust/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/base/errors.hpp"
#include "host/codegen/library/field.hpp"
#include "host/codegen/package/rust/texts.hpp"

namespace zeroword::package::rust {
namespace {

using formula::Callee;
using formula::CallList;
using formula::FieldCall;
using formula::Formula;
using formula::Parameter;
using formula::Place;

// A compiler's time grows faster than a function's length, so a long one is cut into pieces.
constexpr std::size_t kCallsInPiece = 256;

std::string type_of_parameter(const Parameter& parameter) {
  const std::string type = parameter.degree == 2 ? "crate::Fp2" : "crate::Fp";
  return parameter.count == 1 ? type : fmt::format("[{}; {}]", type, parameter.count);
}

std::string tuple_of(const std::vector<std::string>& items) {
  return items.size() == 1 ? items[0] : fmt::format("({})", fmt::join(items, ", "));
}

std::vector<std::string> numbered_names(const Formula& formula) {
  std::vector<std::string> names(formula.arguments.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("a{}", i);
  return names;
}

// The user's, unless one of them cannot be a parameter, or two are equal.
std::vector<std::string> argument_names(const Formula& formula) {
  std::set<std::string> taken{"", "Some", "None", "Ok", "Err"};
  std::vector<std::string> names;
  for (const Parameter& argument : formula.arguments) {
    if (!taken.insert(names.emplace_back(identifier_for(argument.name))).second)
      return numbered_names(formula);
  }
  return names;
}

// "(x: &Fp, …) -> …"
std::string signature_of(const Formula& formula, std::vector<std::string> names) {
  for (std::size_t i = 0; i < names.size(); ++i) names[i] += ": &" + type_of_parameter(formula.arguments[i]);
  std::vector<std::string> results(formula.results.size());
  std::ranges::transform(formula.results, results.begin(), type_of_parameter);
  return fmt::format("({}) -> {}", fmt::join(names, ", "), tuple_of(results));
}

// Prints a list of calls as a function of `r` and `a`.
class CallPrinter {
 public:
  CallPrinter(const field::Plan& plan, const Formula& formula, const CallList& list, std::string name)
      : plan_(plan), formula_(formula), list_(list), name_(std::move(name)) {}

  std::string text() const {
    std::string body;
    if (!list_.constants.empty()) {
      body += fmt::format("    static CONSTANTS: [Fp; {}] = [", list_.constants.size());
      for (const Integer& constant : list_.constants) body += element_literal(plan_.layout, constant) + ", ";
      body += "];\n";
    }
    for (const int i : {0, 1}) {
      body += fmt::format(
          "    let mut {0} = MaybeUninit::<[Fp; {1}]>::uninit();\n    let {0} = "
          "{0}.as_mut_ptr().cast::<Fp>();\n",
          "tw"[i], list_.stack.at(i));
    }
    const std::span<const FieldCall> calls = list_.calls;
    if (calls.size() <= kCallsInPiece) body += statements(calls);
    for (std::size_t first = 0; calls.size() > kCallsInPiece && first < calls.size();
         first += kCallsInPiece) {
      body += fmt::format(
          "    #[inline(never)]\n    unsafe fn piece_{0}(r: *mut Fp, a: &[*const Fp], t: *mut Fp, w: *mut "
          "Fp) "
          "{{\n{1}    }}\n    piece_{0}(r, a, t, w);\n",
          first / kCallsInPiece,
          statements(calls.subspan(first, std::min(kCallsInPiece, calls.size() - first))));
    }
    return fmt::format("unsafe fn {}(r: *mut Fp, a: &[*const Fp]) {{\n{}}}\n", name_, body);
  }

 private:
  std::string pointer(Place place) const {
    const int results = static_cast<int>(formula_.results.size());
    std::string array = place.array == formula::kStack       ? "t"
                        : place.array == formula::kWideStack ? "w"
                        : place.array == formula::kConstants ? "CONSTANTS.as_ptr()"
                        : place.array < results              ? "r"
                                                             : fmt::format("a[{}]", place.array - results);
    if (array == "r") place.index += numbers_of(std::span(formula_.results).first(place.array));
    return place.index == 0 ? array : fmt::format("{}.add({})", array, place.index);
  }

  std::string callee_of(const FieldCall& call) const {
    if (call.callee == Callee::kKernel) return "kernel" + call.kernel.substr(plan_.name.size());
    if (call.callee == Callee::kSop || call.callee == Callee::kSelect)
      throw Error(fmt::format("{}: a crate has no call for {}", formula_.name, call.name()));
    std::string operation =
        call.name().substr(call.result.numbers == 2 ? std::string_view("fp2-").size() : 0);
    std::ranges::replace(operation, '-', '_');
    return (call.result.numbers == 2 ? "fp2::" : "fp::") + operation;
  }

  std::string statements(std::span<const FieldCall> calls) const {
    std::string text;
    for (const FieldCall& call : calls) {
      std::vector arguments{pointer(call.result.part(-call.gap))};
      for (const Place& input : call.inputs) arguments.push_back(pointer(input));
      if (call.callee == Callee::kMulSmall) arguments.push_back(std::to_string(call.number));
      text += fmt::format("    {}({});\n", callee_of(call), fmt::join(arguments, ", "));
    }
    return text;
  }

  const field::Plan& plan_;
  const Formula& formula_;
  const CallList& list_;
  std::string name_;
};

std::string prototypes_of(const field::Plan& plan, std::span<const CallList> lists) {
  std::map<std::string, std::size_t> inputs;
  for (const CallList& list : lists) {
    for (const FieldCall& call : list.calls) {
      if (call.callee == Callee::kKernel) inputs[call.kernel.substr(plan.name.size())] = call.inputs.size();
    }
  }
  std::string text;
  for (const auto& [kernel, count] : inputs) {
    text += fmt::format("        #[link_name = symbol!(\"{0}\")]\n        fn kernel{0}(r: *mut Fp", kernel);
    for (std::size_t i = 0; i < count; ++i) text += ", _: *const Fp";
    text += ");\n";
  }
  return text;
}

// The safe function, which runs `choice` or else the plain calls.
std::string entry_of(const Formula& formula, std::size_t index, const std::string& choice) {
  const std::vector<std::string> names = numbered_names(formula);
  std::vector<std::string> pointers, results;
  pointers.reserve(names.size());
  for (const std::string& name : names) pointers.push_back(fmt::format("{} as *const _ as *const Fp", name));
  int first = 0;
  for (const Parameter& result : formula.results) {
    const char* module = result.degree == 2 ? "fp2" : "fp";
    results.push_back(result.count == 1
                          ? fmt::format("{}::take(r.add({}))", module, first)
                          : fmt::format("core::array::from_fn(|k| {}::take(r.add({} + {} * k)))", module,
                                        first, result.degree));
    first += result.numbers();
  }
  return filled("entry.rs", {{"INDEX", std::to_string(index)},
                             {"SIGNATURE", signature_of(formula, names)},
                             {"CHOICE", choice},
                             {"NUMBERS", std::to_string(first)},
                             {"POINTERS", fmt::format("{}", fmt::join(pointers, ", "))},
                             {"RESULTS", tuple_of(results)}});
}

}  // namespace

void require_function_names(std::span<const Formula> formulas) {
  for (const Formula& formula : formulas) {
    if (identifier_for(formula.name).empty())
      throw InputError(
          fmt::format("Rust has the name {0} for itself: rename the function {0}", formula.name));
  }
}

std::string public_functions(const field::Plan& plan, std::span<const formula::Routine> routines) {
  std::string text;
  for (std::size_t i = 0; i < routines.size(); ++i) {
    const Formula& formula = routines[i].formula;
    const auto listed = [](const std::vector<Parameter>& parameters) {
      std::vector<std::string> names(parameters.size());
      std::ranges::transform(parameters, names.begin(), &Parameter::name);
      return fmt::format("{}", fmt::join(names, ", "));
    };
    const std::vector<std::string> names = argument_names(formula);
    const std::string counts =
        field::counts_text(counts_of(plain_calls(formula, plan.layout.nonresidue()).calls));
    text += fmt::format(
        "\n/// `{} = {}({})`\n{}#[inline]\npub fn {}{} {{\n    crate::calls::formula_{}({})\n}}\n",
        listed(formula.results), formula.name, listed(formula.arguments),
        counts.empty() ? "" : fmt::format("///\n/// As plain calls: `{}`.\n", counts),
        identifier_for(formula.name), signature_of(formula, names), i, fmt::join(names, ", "));
  }
  return text;
}

CallsText calls_text(const field::Plan& plan, std::span<const formula::Routine> routines) {
  const bool has_kernels = plan.target->language == codegen::Language::kAssembler;
  // The calls depend on the layout alone, so those of one machine serve the other's kernels too.
  const std::vector<CallList> lists =
      has_kernels ? compile(plan, "formula", routines).lists : std::vector<CallList>();
  CallsText text{prototypes_of(plan, lists)};
  for (std::size_t i = 0; i < routines.size(); ++i) {
    const Formula& formula = routines[i].formula;
    const bool is_fused =
        has_kernels && std::ranges::count(lists[i].calls, Callee::kKernel, &FieldCall::callee) != 0;
    const CallList plain = plain_calls(formula, plan.layout.nonresidue(), {.may_overlap = false});
    text.functions += entry_of(
        formula, i,
        is_fused ? fmt::format("        with_kernels! {{ if backend::processor::runs_kernels() {{ return "
                               "fused_{}(r, a); }} }}\n",
                               i)
                 : "");
    text.functions += "\n" + CallPrinter(plan, formula, plain, fmt::format("plain_{}", i)).text();
    if (is_fused) {
      text.functions += fmt::format("\nwith_kernels! {{\n{}}}\n",
                                    CallPrinter(plan, formula, lists[i], fmt::format("fused_{}", i)).text());
    }
  }
  return text;
}

}  // namespace zeroword::package::rust
