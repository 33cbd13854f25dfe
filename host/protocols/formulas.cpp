#include "host/protocols/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <charconv>
#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/formula/loaded.hpp"
#include "host/codegen/formula/parser.hpp"
#include "host/codegen/formulas/files.hpp"
#include "host/codegen/formulas/velu.hpp"
#include "host/protocols/pairing/fields.hpp"

namespace zeroword::protocols {
namespace {

// "velu-101-fp" is {"velu", 101, 1}.
struct BuiltinName {
  std::string_view stem;
  std::uint32_t isogeny_degree = 0;
  int field_degree = 2;

  explicit BuiltinName(std::string_view name) : stem(name) {
    if (stem.ends_with("-fp") && stem != "theta-fp" && stem != "pairing-lines-fp") {
      stem.remove_suffix(3);
      field_degree = 1;
    }
    const char* const end = stem.data() + stem.size();
    if (stem.starts_with("velu-") && std::from_chars(stem.data() + 5, end, isogeny_degree).ptr == end)
      stem = "velu-N";
  }
};

// Each part's results feed its next call.
class FormulaRun final : public Run {
 public:
  FormulaRun(const Setting& setting, std::span<const formula::Formula> formulas)
      : loaded_(setting.plan, routines_of(formulas, formula::method_of(setting.algorithm), "fp_formula_of_"),
                setting.cache, setting.purpose),
        seed_(setting.seed) {
    for (const formula::LoadedFormula& function : loaded_.all()) {
      memory_.push_back(loaded_.field().elements(function.numbers()));
      places_.push_back(function.places(true));
    }
  }

  void run(int part) override { repeat(part, 1); }
  void repeat(int part, int times) override { loaded_.all()[part].run(memory_[part], places_[part], times); }
  field::Counts count(int part) override {
    return counts_of(
        plain_calls(loaded_.all()[part].formula(), loaded_.field().plan().layout.nonresidue()).calls);
  }
  const field::Field& library(int /*part*/) const override { return loaded_.field(); }
  void check() override {
    for (const formula::LoadedFormula& function : loaded_.all()) function.check(3, ++seed_);
  }

 private:
  formula::LoadedFormulas loaded_;
  std::uint64_t seed_;
  std::vector<field::Elements> memory_;
  std::vector<std::vector<std::uint32_t>> places_;
};

std::optional<std::string> fused_misfit(const Integer& p, const codegen::Target& target) {
  if (formula::can_fuse({codegen::Layout(p, codegen::radices_for(target, p).front()), &target}))
    return std::nullopt;
  return fmt::format("target {} has only plain calls for this prime", target.name);
}

std::optional<std::string> packed_misfit(const Integer& p, const codegen::Target& target) {
  if (formula::can_pack({codegen::Layout(p, codegen::radices_for(target, p).front()), &target}))
    return std::nullopt;
  return fmt::format("it needs an element in each of several lanes, which target {} lacks", target.name);
}

}  // namespace

std::span<const std::string_view> builtin_formulas() {
  static constexpr std::array<std::string_view, 8> kNames{"montgomery",   "montgomery-fp", "isogenies",
                                                          "isogenies-fp", "velu-N",        "velu-N-fp",
                                                          "theta",        "pairing-lines"};
  return kNames;
}

bool is_builtin_formula(std::string_view name) {
  return std::ranges::count(builtin_formulas(), BuiltinName(name).stem) > 0;
}

std::vector<formula::Formula> formulas_of(const FormulaFile& file, const Integer& p, int nonresidue) {
  constexpr std::uint32_t kLargestDegree = 8191;
  if (file.text) return formula::parse_formulas(*file.text, file.name);
  if (!is_builtin_formula(file.name))
    throw InputError(fmt::format("no built-in formulas are called '{}'; choose from: {}",
                                 excerpt_of(file.name), fmt::join(builtin_formulas(), ", ")));
  const BuiltinName name(file.name);
  if (name.stem == "pairing-lines") return pairing::step_formulas(pairing::find_curve(p, nonresidue));
  if (name.stem == "theta") {
    std::vector<formula::Formula> steps = formula::formulas_of_file("theta.py");
    std::ranges::copy(formula::formulas_of_file("theta_chain.py"), std::back_inserter(steps));
    return steps;
  }
  if (name.stem != "velu-N")
    return formula::formulas_of_file(std::string(name.stem) + ".py", name.field_degree);
  const std::array degrees{name.isogeny_degree};
  if (degrees[0] < 3 || degrees[0] % 2 == 0 || degrees[0] > kLargestDegree)
    throw InputError(fmt::format("the N of velu-N is an odd degree from 3 to {}", kLargestDegree));
  return {isogeny_formula(degrees, formula::cheapest_steps(degrees, 1), name.field_degree)};
}

Workload formula_workload(const FormulaFile& file, const Integer& p) {
  const auto first = std::make_shared<const std::vector<formula::Formula>>(formulas_of(file, p));
  Workload workload{
      .name = "formula",
      .algorithms = {{.name = "plain"},
                     {.name = "fused", .misfit = fused_misfit, .has_own_code = true},
                     {.name = "packed", .misfit = packed_misfit, .spans_lanes = true, .has_own_code = true}},
      .is_users = true};
  for (const formula::Formula& each : *first) workload.parts.push_back(each.name);
  workload.prepare = [first, file](const Setting& setting) {
    // Only the lines differ from prime to prime.
    return std::make_unique<FormulaRun>(
        setting, file.name == "pairing-lines" ? formulas_of(file, setting.plan.layout.p()) : *first);
  };
  return workload;
}

}  // namespace zeroword::protocols
