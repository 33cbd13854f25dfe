#include "host/kernels/self_test.hpp"

#include <exception>

#include "host/base/stop_scope.hpp"
#include "host/kernels/guest/execution.hpp"
#include "host/kernels/kernel.hpp"
#include "host/kernels/shortlist.hpp"

namespace zeroword {
namespace {

TargetCheck check_target(const kernels::Target& target) {
  const std::string name(target.name);
  if (kernels::execution_of(target) == kernels::Execution::kNowhere)
    return {name, TargetCheck::Outcome::kSkipped,
            "this processor lacks " + kernels::missing_features(target)};
  if (const auto reason = kernels::why_not_executable(target))
    return {name, TargetCheck::Outcome::kSkipped, *reason};
  try {
    // NIST's P-256: p + 1 has zero words, and in radix 2^32 and 2^64 there is no spare bit.
    const Integer p = power_of_two(256) - power_of_two(224) + power_of_two(192) + power_of_two(96) - 1;
    const kernels::Layout layout(p, target.radix);
    std::vector<kernels::KernelChoice> choices;
    for (const kernels::Operation& operation : kernels::operations()) {
      for (const kernels::Recipe* recipe : kernels::shortlist(layout, operation, target))
        choices.push_back({&operation, recipe});
    }
    StopScope::check();
    kernels::load_kernels(kernels::KernelCache(), layout, choices, target);
    const std::string emulator = kernels::emulator_of(target);
    return {name, TargetCheck::Outcome::kPassed, emulator.empty() ? "" : "emulated by " + emulator};
  } catch (const std::exception& error) {
    StopScope::check();
    return {name, TargetCheck::Outcome::kFailed, error.what()};
  }
}

}  // namespace

std::vector<TargetCheck> check_targets() {
  std::vector<TargetCheck> checks;
  for (const kernels::Target& target : kernels::targets()) checks.push_back(check_target(target));
  return checks;
}

}  // namespace zeroword
