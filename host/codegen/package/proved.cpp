#include "host/codegen/package/proved.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/codegen/machines/shortlist.hpp"
#include "host/codegen/package/verify.hpp"

namespace zeroword::package {
namespace {

using Refusals = std::set<const codegen::Recipe*>;

// The algorithms of an operation share most of their steps, so few are worth a try.
constexpr std::size_t kMostRefusals = 8;

constexpr const char* kOtherLayout = "try another --radix or --target";

Error unproved(const field::Plan& plan, const std::string& what, const std::string& failure,
               const std::string& remedy) {
  return Error(
      fmt::format("cannot prove {} on {} ({}), so nothing is written: {}, or add --no-proof for a library "
                  "that is tested only",
                  what, plan.target->name, failure, remedy));
}

// The likeliest that is not refused yet, or null.
const codegen::Recipe* next_recipe(const field::Plan& plan, std::string_view name, const Refusals& refused) {
  const codegen::Operation& operation = codegen::find_operation(name);
  for (const auto list : {&codegen::shortlist, &codegen::fitting_recipes}) {
    for (const codegen::Recipe* recipe : list(plan.layout, operation, *plan.target)) {
      if (!recipe->is_comparison && !refused.contains(recipe)) return recipe;
    }
  }
  return nullptr;
}

// With the likeliest algorithms.
field::Plan in_montgomery_form(field::Plan plan) {
  plan.layout = codegen::Layout(plan.layout.p(), plan.layout.radix(), codegen::Form::kMontgomery,
                                plan.layout.nonresidue());
  for (auto& [operation, recipe] : plan.recipes) recipe = next_recipe(plan, operation, {});
  return plan;
}

// Where the plain form has no algorithm left and nothing is pinned, the whole plan changes.
void replace_recipe(field::Plan& plan, std::string_view operation, std::span<const std::string> words,
                    Refusals& refused, const std::string& failure) {
  const codegen::Recipe*& recipe = plan.recipes.at(operation);
  refused.insert(recipe);
  const bool stays = is_pinned(words, operation, recipe->name);
  const codegen::Recipe* next =
      stays || refused.size() == kMostRefusals ? nullptr : next_recipe(plan, operation, refused);
  if (next == nullptr && plan.layout.is_plain() && std::ranges::count(words, "auto") == std::ssize(words)) {
    plan = in_montgomery_form(plan);
    return;
  }
  if (next == nullptr) {
    throw unproved(plan, fmt::format("the algorithm {}={}", operation, recipe->name), failure,
                   stays ? fmt::format("choose {}=auto", operation) : kOtherLayout);
  }
  recipe = next;
}

std::string kernels_tested_only(std::span<const KernelVerdict> verdicts) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> symbols;
  for (const KernelVerdict& verdict : verdicts) {
    if (verdict.is_tested_only) symbols.push_back(verdict.symbol);
  }
  if (symbols.empty()) return "";
  const std::size_t unnamed = symbols.size() - std::min(symbols.size(), kMostNamed);
  symbols.resize(symbols.size() - unnamed);
  return fmt::format("all kernels are proved but {}{}, which the header lists as tested",
                     fmt::join(symbols, ", "), unnamed == 0 ? "" : fmt::format(" and {} more", unnamed));
}

}  // namespace

bool is_pinned(std::span<const std::string> words, std::string_view operation, const std::string& algorithm) {
  const auto has = [&](const std::string& word) { return std::ranges::count(words, word) != 0; };
  return has(fmt::format("{}={}", operation, algorithm)) ||
         (has(algorithm) && !has(fmt::format("{}=auto", operation)));
}

ProvedLibrary proved_library(field::Plan& plan, std::span<const std::string> words, bool wants_proof,
                             const std::function<std::vector<field::Part>()>& make_parts) {
  field::ProofScope scope{wants_proof};
  ProvedLibrary library{make_parts()};
  std::map<std::string_view, Refusals> refused;
  ProvedTexts known;
  for (;;) {
    library.files = field::library_files(plan, library.parts, scope);
    if (const auto reason = field::why_tested_only(plan, scope)) {
      library.tested_only = *reason;
      return library;
    }
    const std::vector<KernelVerdict> verdicts = verify_files(library.files, &known);
    std::map<std::string, std::string> failures;
    for (const KernelVerdict& verdict : verdicts) {
      if (!verdict.failure.empty()) failures.emplace(verdict.symbol, verdict.failure);
    }
    if (failures.empty()) {
      library.tested_only = kernels_tested_only(verdicts);
      return library;
    }
    const auto recipes = plan.recipes;
    const codegen::Form form = plan.layout.form();
    for (const std::string_view operation : field::kernel_operations()) {
      if (const auto failure = failures.find(field::kernel_symbol(plan.name, operation));
          failure != failures.end())
        replace_recipe(plan, operation, words, refused[operation], failure->second);
      if (plan.layout.form() == form) continue;
      refused.clear();
      known.clear();
      break;
    }
    if (plan.recipes != recipes) {
      // The parts' kernels use the plan's algorithms too.
      library.parts = make_parts();
      scope.refused.clear();
      continue;
    }
    for (const auto& [symbol, failure] : failures) {
      if (field::needs_contract(plan.name, symbol) || !scope.refused.insert(symbol).second)
        throw unproved(plan, symbol, failure, kOtherLayout);
    }
  }
}

}  // namespace zeroword::package
