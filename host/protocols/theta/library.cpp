#include "host/protocols/theta/library.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace zeroword::protocols::theta {
namespace {

std::vector<formula::Routine> chain_routines(formula::Method method, std::span<const std::string_view> hot,
                                             std::span<const formula::Formula> further) {
  std::vector<formula::Routine> routines;
  for (const formula::Formula& each : curves::curve_formulas(2))
    routines.push_back({each, std::ranges::count(hot, each.name) > 0 ? method : formula::Method::kPlain});
  for (const char* file : {"theta.py", "theta_chain.py", "couples.py"}) {
    for (const formula::Formula& each : formula::formulas_of_file(file)) routines.push_back({each, method});
  }
  for (const formula::Formula& each : further) routines.push_back({each, method});
  return routines;
}

Algorithm compiled_algorithm(std::string_view name, bool (*fits)(const field::Plan&), bool spans_lanes) {
  const auto misfit = [=](const Integer& p, const codegen::Target& target) -> std::optional<std::string> {
    if (fits({codegen::Layout(p, codegen::radices_for(target, p).front()), &target})) return std::nullopt;
    return fmt::format("target {} has no {} formulas for this prime", target.name, name);
  };
  return {.name = name, .misfit = misfit, .spans_lanes = spans_lanes, .has_own_code = true};
}

}  // namespace

Library::Library(const field::Plan& plan, formula::Method method, const codegen::KernelCache& cache,
                 field::Purpose purpose, std::span<const std::string_view> hot,
                 std::span<const formula::Formula> further)
    : curves::Library(plan, 2, chain_routines(method, hot, further), cache, purpose) {}

std::vector<Algorithm> method_algorithms() {
  return {compiled_algorithm("fused", formula::can_fuse, false),
          {.name = "plain"},
          compiled_algorithm("packed", formula::can_pack, true)};
}

}  // namespace zeroword::protocols::theta
