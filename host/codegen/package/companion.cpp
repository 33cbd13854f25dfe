#include "host/codegen/package/companion.hpp"

#include "host/codegen/formula/loaded.hpp"
#include "host/codegen/package/proved.hpp"

namespace zeroword::package {

Library companion_library(const Request& request, std::string_view target) {
  field::Request wanted = request.field;
  wanted.target = target;
  wanted.radix = 0;
  wanted.algorithms.clear();
  Library library{field::likeliest_plan(wanted)};
  field::Plan& plan = library.plan;
  std::vector<formula::Routine> routines;
  if (request.formulas) {
    // Fused kernels in C take long to compile, which every user would wait for.
    const bool is_c = plan.target->language == codegen::Language::kC;
    routines = routines_of(request.formulas->formulas,
                           is_c ? formula::Method::kPlain : formula::likeliest_method(plan), "fp_");
  }
  ProvedLibrary proved = proved_library(plan, {}, request.wants_proof, [&] {
    return request.formulas ? std::vector{formula_part(plan, request.formulas->name, routines, {})}
                            : std::vector<field::Part>();
  });
  library.is_checked = codegen::missing_features(*plan.target).empty();
  if (library.is_checked) {
    const codegen::KernelCache cache;
    const formula::LoadedFormulas checked(plan, routines, proved.parts, cache, field::Purpose::kCheck);
  }
  library.algorithms = field::pinned_algorithms(plan, proved.parts);
  library.files = std::move(proved.files);
  library.tested_only = proved.tested_only;
  return library;
}

}  // namespace zeroword::package
