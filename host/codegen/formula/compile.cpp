#include "host/codegen/formula/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/base/errors.hpp"
#include "host/base/stop_scope.hpp"
#include "host/codegen/formula/fused/lowering.hpp"
#include "host/codegen/formula/packed/lowering.hpp"
#include "host/codegen/library/templates.hpp"

namespace zeroword::formula {
namespace {

// A compiler's time grows faster than a function's length, so a long one is cut into pieces.
constexpr std::size_t kCallsInPiece = 256;
constexpr int kMostStackBytes = 2 << 20;

// With limbs across lanes in radix 2^64, elements are those of the scalar target.
field::Plan plan_of_kernels(field::Plan plan) {
  if (plan.target->is_across && plan.layout.radix() == 64)
    plan.target = &codegen::find_target(plan.target->scalar);
  return plan;
}

// Users' names could be words or macros of C, so parameters are numbered.
std::vector<std::string> parameter_names(const Formula& formula) {
  std::vector<std::string> names;
  names.reserve(formula.results.size() + formula.arguments.size() + 1);
  for (std::size_t i = 0; i < formula.results.size(); ++i) names.push_back(fmt::format("r{}", i));
  for (std::size_t i = 0; i < formula.arguments.size(); ++i) names.push_back(fmt::format("a{}", i));
  if (formula.masks > 0) names.emplace_back("masks");
  return names;
}

std::vector<std::string> declared_parameters(const field::Plan& plan, const Formula& formula) {
  std::vector<std::string> declared = parameter_names(formula);
  auto name = declared.begin();
  for (const Parameter& result : formula.results) name++->insert(0, type_in(plan, result) + " *");
  for (const Parameter& argument : formula.arguments)
    name++->insert(0, "const " + type_in(plan, argument) + " *");
  if (formula.masks > 0) name->insert(0, "const " + plan.name + "_mask *");
  return declared;
}

class FunctionPrinter {
 public:
  // The names of the function's constants and pieces begin with `prefix`.
  FunctionPrinter(const field::Plan& plan, const Routine& routine, const CallList& list, std::string prefix)
      : plan_(plan),
        routine_(routine),
        list_(list),
        prefix_(std::move(prefix)),
        names_(parameter_names(routine.formula)) {}

  std::string text() const {
    std::vector<std::string> names = names_, declared = declared_parameters(plan_, routine_.formula);
    std::string text = constants_text(), body;
    for (const int i : {0, 1}) {
      if (list_.stack.at(i) == 0) continue;
      names.emplace_back(i == 0 ? "t" : "w");
      declared.push_back(fmt::format("{}_t *{}", plan_.name, names.back()));
      body += fmt::format("  {}_t {}[{}];\n", plan_.name, names.back(), list_.stack.at(i));
    }
    const std::span<const FieldCall> calls = list_.calls;
    if (calls.size() <= kCallsInPiece) body += statements(calls, names_);
    for (std::size_t first = 0; calls.size() > kCallsInPiece && first < calls.size();
         first += kCallsInPiece) {
      const std::string piece = fmt::format("{}_piece_{}", prefix_, first / kCallsInPiece);
      text += fmt::format(
          "\n{} void {}({}) {{\n{}}}\n", macro("FP_LOCAL FP_APART"), piece, fmt::join(declared, ", "),
          statements(calls.subspan(first, std::min(kCallsInPiece, calls.size() - first)), names));
      body += fmt::format("  {}({});\n", piece, fmt::join(names, ", "));
    }
    return text + fmt::format("\n{} {} {{\n{}}}\n", macro(routine_.is_static ? "FP_LOCAL" : "FP_API"),
                              function_head(plan_, routine_), body);
  }

 private:
  std::string macro(std::string_view text) const { return field::fill_text(text, plan_.name, {}); }

  std::string constants_text() const {
    const auto is_constant = [](const Place& place) { return place.array == kConstants; };
    if (std::ranges::none_of(list_.calls, [&](const FieldCall& call) {
          return std::ranges::any_of(call.inputs, is_constant);
        }))
      return "";
    const codegen::Layout& layout = plan_.layout;
    std::string text = fmt::format("\n{} {}_constants[] = {{\n", macro("FP_LOCAL const fp_t"), prefix_);
    for (const Integer& constant : list_.constants) {
      std::vector<std::uint64_t> words;
      for (const std::uint64_t limb :
           ((constant << layout.r_bits()) % layout.p()).limbs(layout.radix(), layout.size()))
        words.insert(words.end(), plan_.target->lanes, limb);
      text += fmt::format("    {{{{{:#x}}}}},\n", fmt::join(words, ", "));
    }
    return text + "};\n";
  }

  // A pointer to the place, of the type with that ending, such as "2_t".
  std::string pointer(Place place, std::string_view ending) const {
    const Formula& formula = routine_.formula;
    const int results = static_cast<int>(formula.results.size());
    const char* constant = place.array == kConstants || place.array >= results ? "const " : "";
    const std::string wanted = plan_.name + std::string(ending), element = plan_.name + "_t";
    std::string text = place.array == kStack       ? "t"
                       : place.array == kWideStack ? "w"
                                                   : prefix_ + "_constants",
                type = element;
    if (place.array >= 0) {
      text = names_[place.array];
      type = type_in(plan_, place.array < results ? formula.results[place.array]
                                                  : formula.arguments[place.array - results]);
    }
    if (place.index != 0) {
      if (type != element) text = fmt::format("({}{} *){}", constant, element, text);
      type = element;
      text = fmt::format(fmt::runtime(wanted == element ? "{} + {}" : "({} + {})"), text, place.index);
    }
    return type == wanted ? text : fmt::format("({}{} *){}", constant, wanted, text);
  }

  std::string statement(const FieldCall& call) const {
    const std::string_view ending = call.callee == Callee::kKernel ? "_word"
                                    : call.result.numbers == 2     ? "2_t"
                                                                   : "_t";
    std::vector arguments{pointer(call.result.part(-call.gap), ending)};
    for (const Place& input : call.inputs) arguments.push_back(pointer(input, ending));
    if (call.callee == Callee::kCopy) return fmt::format("  *({}) = *({});\n", arguments[0], arguments[1]);
    if (call.callee == Callee::kMulSmall) arguments.push_back(fmt::format("{}u", call.number));
    if (call.callee == Callee::kSelect) arguments.push_back(fmt::format("masks[{}]", call.number));
    std::string function = call.kernel;
    if (function.empty()) {
      function = plan_.name + (call.result.numbers == 2 ? call.name().substr(2) : "_" + call.name());
      std::ranges::replace(function, '-', '_');
    }
    return fmt::format("  {}({});\n", function, fmt::join(arguments, ", "));
  }

  // A parameter that no call reads is cast to void.
  std::string statements(std::span<const FieldCall> calls, const std::vector<std::string>& parameters) const {
    std::set<std::string> unused(parameters.begin(), parameters.end());
    const auto use = [&](const Place& place) {
      if (place.array != kConstants)
        unused.erase(place.array >= 0 ? names_[place.array] : place.array == kStack ? "t" : "w");
    };
    std::string text;
    for (const FieldCall& call : calls) {
      use(call.result);
      std::ranges::for_each(call.inputs, use);
      if (call.callee == Callee::kSelect) unused.erase("masks");
      text += statement(call);
    }
    for (const std::string& name : unused) text += fmt::format("  (void){};\n", name);
    return text;
  }

  const field::Plan& plan_;
  const Routine& routine_;
  const CallList& list_;
  std::string prefix_;
  std::vector<std::string> names_;
};

}  // namespace

bool can_fuse(const field::Plan& plan) {
  constexpr int kMostUnrolledLimbs = 32;
  return !plan.is_for_gpu() && !plan_of_kernels(plan).target->is_across &&
         plan.layout.size() <= kMostUnrolledLimbs;
}

bool can_pack(const field::Plan& plan) { return plan.target->lanes > 1 && !plan.target->is_across; }

const std::map<std::string, Method, std::less<>>& named_methods() {
  static const std::map<std::string, Method, std::less<>> methods{
      {"fused", Method::kFused}, {"packed", Method::kPacked}, {"plain", Method::kPlain}};
  return methods;
}

Method method_of(std::string_view algorithm) {
  const auto named = named_methods().find(algorithm);
  return named == named_methods().end() ? Method::kPlain : named->second;
}

Method likeliest_method(const field::Plan& plan) {
  return can_fuse(plan) && plan.layout.spare_bits() >= 4 ? Method::kFused : Method::kPlain;
}

std::vector<Routine> routines_of(std::span<const Formula> formulas, Method method, std::string_view prefix) {
  std::vector<Routine> routines;
  routines.reserve(formulas.size());
  for (const Formula& formula : formulas)
    routines.push_back({formula, method, std::string(prefix) + formula.name});
  return routines;
}

std::string symbol_in(const field::Plan& plan, const Routine& routine) {
  return plan.name + routine.symbol.substr(2);
}

std::string function_head(const field::Plan& plan, const Routine& routine) {
  return fmt::format("void {}({})", symbol_in(plan, routine),
                     fmt::join(declared_parameters(plan, routine.formula), ", "));
}

std::string type_in(const field::Plan& plan, const Parameter& parameter) {
  return plan.name + (!parameter.type.empty() ? parameter.type.substr(2)
                      : parameter.degree == 2 ? "2_t"
                                              : "_t");
}

Compiled compile(const field::Plan& plan, std::string_view group, std::span<const Routine> routines) {
  KernelSet kernels(plan_of_kernels(plan), group);
  GlueSet glue(plan, group);
  const int number_bytes = plan.layout.size() * plan.target->lanes * 8;
  Compiled compiled;
  std::set<std::string> called;
  std::string functions;
  for (const Routine& routine : routines) {
    StopScope::check();
    const bool is_packed = routine.method == Method::kPacked;
    CallList list = routine.method == Method::kPlain || !(is_packed ? can_pack(plan) : can_fuse(plan))
                        ? plain_calls(routine.formula, plan.layout.nonresidue())
                    : is_packed ? packed_calls(routine.formula, kernels, glue)
                                : fused_calls(routine.formula, kernels, routine.method);
    const int numbers = list.stack[0] + list.stack[1];
    if (numbers > kMostStackBytes / number_bytes) {
      throw InputError(fmt::format(
          "{} holds {} numbers at once, and a function has at most {} MiB of stack: use each value sooner",
          routine.formula.name, numbers, kMostStackBytes >> 20));
    }
    compiled.stack_numbers = std::max(compiled.stack_numbers, numbers);
    for (const FieldCall& call : list.calls) called.insert(call.kernel);
    functions += FunctionPrinter(plan, routine, list,
                                 fmt::format("{}_{}_{}", plan.name, group, &routine - routines.data()))
                     .text();
    compiled.part.counters[routine.symbol] = field::counter_of(counts_of(list.calls));
    compiled.lists.push_back(std::move(list));
  }
  compiled.kernel_stack_bytes = kernels.add_to(compiled.part, called);
  glue.add_to(compiled.part, called);
  compiled.part.functions += functions;
  return compiled;
}

}  // namespace zeroword::formula
