#include "host/bench/estimate/rows.hpp"

#include <utility>

#include "host/bench/subject.hpp"
#include "host/kernels/check.hpp"
#include "host/kernels/forms.hpp"
#include "host/kernels/load/digest.hpp"
#include "host/kernels/load/toolchain.hpp"
#include "host/kernels/program/interpreter.hpp"

namespace zeroword {

Estimators::Estimators(const BenchPlan& plan) {
  for (const Venue& venue : plan.venues()) {
    if (venue.core != nullptr) estimators_.try_emplace(venue.core, *venue.core);
  }
}

std::vector<Measurement> Estimators::rows(const kernels::KernelCache& cache, const KernelSet& set) const {
  const kernels::Target& target = *set.target;
  const kernels::Operation& operation = kernels::find_operation(set.op);
  // Loading a kernel checks it. What neither this processor nor qemu runs is checked in the interpreter.
  const bool loads = kernels::is_arm(target) || kernels::missing_features(target).empty();
  if (loads) kernels::load_kernels(cache, set.layout(), operation, set.recipes, target);

  const Estimator& estimator = estimators_.at(set.core);
  std::vector<Measurement> rows;
  for (const kernels::Recipe* recipe : set.recipes) {
    const kernels::Layout layout = kernels::in_form_of(*recipe, set.layout());
    const kernels::Function function = kernels::generate(layout, operation, *recipe, target);
    if (!loads) {
      kernels::check_kernel(layout, operation, function, target.lanes,
                            [&](auto arguments) { kernels::interpret(function, target.lanes, arguments); });
    }
    const std::string source = target.emit(function);
    const CallCost cost = estimator.cost(source, target.language, function.name);
    Measurement& row = rows.emplace_back(untimed_row(set));
    row.algorithm = recipe->name;
    row.multiplications = kernels::count(function).multiplications;
    row.code_hash = kernels::digest(source);
    row.estimated = true;
    row.core = set.core->name;
    row.cycles = cost.cycles / target.lanes;
    row.latency_cycles = cost.latency;
    row.instructions = static_cast<double>(cost.instructions) / target.lanes;
    row.tools = estimator.tools();
  }
  return reported_rows(set, std::move(rows));
}

}  // namespace zeroword
