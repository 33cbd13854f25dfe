#include "host/protocols/pairing/fields.hpp"

#include "host/codegen/formulas/lines.hpp"
#include "host/codegen/library/tower/products.hpp"

namespace zeroword::pairing {
namespace {

// Only the steps of Miller's loop are worth kernels, which they share with the tower.
formula::LoadedFormulas load_tower(const Curve& curve, const field::Plan& plan, std::string_view algorithm,
                                   const codegen::KernelCache& cache, field::Purpose purpose) {
  const tower::Choice choice = tower::choose(curve.p, curve.degree(), std::array{std::string(algorithm)});
  std::vector<formula::Routine> steps = routines_of(step_formulas(curve), formula::Method::kPlain, "fp_");
  for (formula::Routine& step : steps) {
    if (step.formula.results.size() > 1 && choice.algorithm != tower::kPlain)
      step.method = formula::Method::kFused;
  }
  return {plan, steps, {tower::library_part(plan, choice, steps)}, cache, purpose};
}

}  // namespace

std::vector<formula::Formula> step_formulas(const Curve& curve) {
  const bool is_m = curve.twist == Twist::kM;
  std::vector<formula::Formula> all = formula::line_formulas({.b = {curve.b}}, "g1_");
  const formula::LineCurve twist{tower::extension_of(curve.p, curve.twist_degree(), curve.nonresidue),
                                 curve.twist_degree(), is_m ? Element{curve.b} : curve.twist_b, is_m};
  std::ranges::move(line_formulas(twist, "g2_"), std::back_inserter(all));
  return all;
}

Fields::Fields(const Curve& curve, const field::Plan& plan, std::string_view algorithm,
               const codegen::KernelCache& cache, field::Purpose purpose)
    : formulas(load_tower(curve, plan, algorithm, cache, purpose)) {}

}  // namespace zeroword::pairing
