#include "host/bench/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/base/stop_scope.hpp"
#include "host/bench/device_bench.hpp"
#include "host/bench/library.hpp"
#include "host/kernels/shortlist.hpp"
#include "host/number/flint.hpp"

namespace zeroword {
namespace {

using Names = std::vector<std::string>;

template <typename Entry, typename Value>
bool lists(const std::vector<Entry>& entries, const Value& value) {
  return std::find(entries.begin(), entries.end(), value) != entries.end();
}

template <typename Entry>
void add_once(std::vector<Entry>& entries, const Entry& entry) {
  if (!lists(entries, entry)) entries.push_back(entry);
}

void require_among(const Names& known, std::string_view name, std::string_view kind) {
  if (lists(known, name)) return;
  std::string choices;
  for (const std::string& choice : known) choices += (choices.empty() ? "" : ", ") + choice;
  throw InputError(fmt::format("unknown {} '{}'; choose from: {}", kind, name.substr(0, 64), choices));
}

std::string short_name(const BenchPrime& prime) {
  const std::string name = prime.expression.empty() ? prime.p.hex() : prime.expression;
  return name.size() <= 120 ? name : name.substr(0, 100) + "...";
}

bool takes_radix(const kernels::Target& target, int radix) {
  try {
    kernels::require_radix(target, radix);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// `portable` takes the compiler seconds for each prime, and a vector target has its radices too.
std::vector<const kernels::Target*> chosen_targets(const Names& names) {
  std::vector<const kernels::Target*> running;
  for (const kernels::Target& target : kernels::targets()) {
    if (kernels::missing_features(target).empty()) running.push_back(&target);
  }
  const bool has_lanes =
      std::any_of(running.begin(), running.end(), [](const auto* target) { return target->lanes > 1; });
  std::vector<const kernels::Target*> chosen;
  for (const std::string& name : names.empty() ? Names{"auto"} : names) {
    if (name == kDeviceTarget) continue;
    if (name != "auto" && name != "all") kernels::require_runnable(kernels::find_target(name));
    for (const kernels::Target* target : running) {
      const bool is_automatic = target->name != "portable" || !has_lanes;
      if (name == "all" || name == target->name || (name == "auto" && is_automatic)) add_once(chosen, target);
    }
  }
  return chosen;
}

// What a reduction is compared with: its generic form, and itself with the zero words multiplied.
void add_comparisons(std::vector<const kernels::Recipe*>& chosen, const kernels::Layout& layout,
                     const kernels::Target& target) {
  std::string form = target.lowering == kernels::lower_to_carry_chains ? "rows" : "product-scanning";
  const std::string& likeliest = chosen.at(0)->name;
  if (likeliest == "rows" || likeliest == "product-scanning") form = likeliest;
  for (const std::string& name : {form, form + "-no-skip", "generic-" + form}) {
    const kernels::Recipe& recipe = kernels::find_recipe("reduce", name);
    if (!kernels::misfit_on(target, recipe, layout)) add_once(chosen, &recipe);
  }
}

}  // namespace

Names bench_operations() {
  Names names;
  for (const kernels::Operation& operation : kernels::operations()) names.emplace_back(operation.name);
  for (std::string& name : library_operations()) names.push_back(std::move(name));
  return names;
}

Names chosen_operations(const Names& names) {
  if (names.empty()) return {"reduce", "mul", "fp2-mul"};
  Names chosen;
  for (const std::string& name : names) {
    for (const std::string& op : name == "all" ? bench_operations() : Names{name}) {
      require_bench_operation(op);
      add_once(chosen, op);
    }
  }
  return chosen;
}

void require_bench_operation(std::string_view name) { require_among(bench_operations(), name, "operation"); }

BenchPlan::BenchPlan(const BenchRequest& request)
    : ops_(chosen_operations(request.ops)),
      ops_are_named_(!request.ops.empty()),
      targets_(chosen_targets(request.targets)),
      algorithms_(request.algorithms) {
  Names known{"auto", "all"};
  for (const std::string& op : ops_) {
    for (const kernels::Recipe& recipe : kernels::recipes(op)) add_once(known, recipe.name);
    if (kernels::recipes(op).empty()) add_once(known, std::string(kLibraryAlgorithm));
  }
  for (const std::string& name : algorithms_) require_among(known, name, "algorithm");
  for (const int radix : request.radices) {
    std::string refusals;
    for (const kernels::Target* target : targets_) {
      try {
        kernels::require_radix(*target, radix);
        add_once(radices_, radix);
      } catch (const InputError& error) {
        refusals += (refusals.empty() ? "--radix: " : "; ") + std::string(error.what());
      }
    }
    if (!lists(radices_, radix) && !targets_.empty()) throw InputError(refusals);
  }
}

std::vector<int> BenchPlan::radices_of(const std::string& op, const kernels::Target& target,
                                       const BenchPrime& prime) const {
  std::vector<int> radices = radices_;
  if (radices.empty()) {
    radices = kernels::radices_for(target, prime.p);
    if (op == "reduce") {
      add_once(radices, prime.word);
    } else if (!ops_are_named_) {
      radices.resize(1);
    }
  }
  std::erase_if(radices, [&](int radix) { return !takes_radix(target, radix); });
  return radices;
}

void BenchPlan::choose_recipes(KernelSet& set, std::string& refusal) const {
  const kernels::Layout layout(set.prime->p, set.radix);
  const bool keeps_fastest = lists(algorithms_, "auto");
  bool is_named = false;
  for (const kernels::Recipe& recipe : kernels::recipes(set.op)) {
    if (!lists(algorithms_, "all") && !lists(algorithms_, recipe.name)) continue;
    is_named = true;
    const std::optional<std::string> misfit = kernels::misfit_on(*set.target, recipe, layout);
    if (!misfit) set.recipes.push_back(&recipe);
    if (misfit && refusal.empty())
      refusal = fmt::format("algorithm {} does not fit: {}", recipe.name, *misfit);
  }
  set.always_reported = set.recipes.size();
  const bool is_default = !keeps_fastest && !is_named && (algorithms_.empty() || ops_are_named_);
  if (!keeps_fastest && !is_default) return;
  for (const kernels::Recipe* recipe :
       kernels::shortlist(layout, kernels::find_operation(set.op), *set.target)) {
    add_once(set.recipes, recipe);
  }
  if (!is_default) return;
  if (set.op == "reduce") add_comparisons(set.recipes, layout, *set.target);
  set.always_reported = set.recipes.size();
}

std::vector<KernelSet> BenchPlan::kernel_sets(const BenchPrime& prime) const {
  std::vector<KernelSet> sets;
  std::string refusal;
  for (const std::string& op : ops_) {
    for (const kernels::Target* target : targets_) {
      for (const int radix : radices_of(op, *target, prime)) {
        KernelSet set{&prime, op, target, radix};
        const bool is_kernel = !kernels::recipes(op).empty();
        if (is_kernel) choose_recipes(set, refusal);
        if (!is_kernel || !set.recipes.empty()) sets.push_back(std::move(set));
      }
    }
  }
  if (sets.empty() && !targets_.empty()) throw InputError(refusal);
  return sets;
}

Names drop_missing_targets(BenchRequest& request) {
  Names notes;
  std::vector<const kernels::Target*> dropped;
  const auto names_device = [&] { return std::ranges::count(request.targets, kDeviceTarget) > 0; };
  const bool had_device = names_device();
  std::erase_if(request.targets, [&](const std::string& name) {
    if (name == "auto" || name == "all") return false;
    if (name == kDeviceTarget) {
      const std::optional<std::string> reason = why_no_device_bench();
      if (reason) notes.push_back(fmt::format("target {} is left out: {}", name, *reason));
      return reason.has_value();
    }
    const kernels::Target& target = kernels::find_target(name);
    const std::string missing = kernels::missing_features(target);
    if (missing.empty()) return false;
    notes.push_back(fmt::format("target {} is left out: this processor lacks {}", name, missing));
    dropped.push_back(&target);
    return true;
  });
  if (notes.empty()) return notes;
  const auto kept = request.targets.empty() ? decltype(dropped)() : chosen_targets(request.targets);
  const auto dropped_radices = std::erase_if(request.radices, [&](int radix) {
    const auto takes = [&](const kernels::Target* target) { return takes_radix(*target, radix); };
    if (had_device && radix == kDeviceRadix) return !names_device() && std::ranges::none_of(kept, takes);
    return std::ranges::any_of(dropped, takes) && std::ranges::none_of(kept, takes);
  });
  if (request.targets.empty() || (dropped_radices > 0 && request.radices.empty())) request.primes.clear();
  return notes;
}

void validate(const BenchRequest& request) {
  const BenchPlan plan(request);
  for (const BenchPrime& prime : request.primes) {
    StopScope::check();
    try {
      kernels::require_kernel_size(prime.p);
      if (prime.p < 2 || fmpz_is_probabprime(prime.p.raw()) == 0) throw InputError("it is not prime");
      plan.kernel_sets(prime);
    } catch (const InputError& error) {
      throw InputError(fmt::format("cannot measure {}: {}", short_name(prime), error.what()));
    }
  }
  validate_device_target(request);
}

}  // namespace zeroword
