#include "host/codegen/package/companion.hpp"

#include "host/codegen/formula/loaded.hpp"

namespace zeroword::package {

ProvedLibrary proved_with_formulas(field::Plan& plan, std::span<const std::string> words,
                                   const Request& request, std::span<const formula::Routine> routines) {
  return proved_library(plan, words, request.wants_proof, [&] {
    return request.formulas ? std::vector{formula_part(plan, request.formulas->name, routines, {})}
                            : std::vector<field::Part>();
  });
}

ProvedLibrary companion_library(const Request& request, std::string_view target) {
  field::Request wanted = request.field;
  wanted.target = target;
  wanted.radix = 0;
  wanted.algorithms.clear();
  field::Plan plan = field::likeliest_plan(wanted);
  std::vector<formula::Routine> routines;
  if (request.formulas) {
    // Fused kernels in C take long to compile, which every user would wait for.
    const bool is_c = plan.target->language == codegen::Language::kC;
    routines = routines_of(request.formulas->formulas,
                           is_c ? formula::Method::kPlain : formula::likeliest_method(plan), "fp_");
  }
  ProvedLibrary proved = proved_with_formulas(plan, {}, request, routines);
  if (codegen::missing_features(*plan.target).empty()) {
    const codegen::KernelCache cache;
    const formula::LoadedFormulas checked(plan, routines, proved.parts, cache, field::Purpose::kCheck);
  }
  return proved;
}

}  // namespace zeroword::package
