#include "host/bench/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/bench/device_bench.hpp"
#include "host/bench/library.hpp"
#include "host/kernels/load/toolchain.hpp"
#include "host/kernels/shortlist.hpp"
#include "host/workloads/workload.hpp"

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

void require_radix_at(const Venue& venue, int radix) {
  kernels::require_radix(*venue.target, radix);
  if (venue.core == nullptr || venue.core->architecture != kernels::Architecture::kArmv7 || radix <= 32)
    return;
  throw InputError(fmt::format("{} takes a radix of at most 32 bits, not {}", venue.core->name, radix));
}

// `portable` takes the compiler seconds for each prime, and a vector target has its radices too.
std::vector<Venue> venues_without_core(const Names& names) {
  std::vector<const kernels::Target*> running;
  for (const kernels::Target& target : kernels::targets()) {
    if (kernels::missing_features(target).empty()) running.push_back(&target);
  }
  const bool has_lanes =
      std::any_of(running.begin(), running.end(), [](const auto* target) { return target->lanes > 1; });
  std::vector<Venue> chosen;
  for (const std::string& name : names.empty() ? Names{"auto"} : names) {
    if (name == kDeviceTarget) continue;
    if (name != "auto" && name != "all") {
      const kernels::Target& target = kernels::find_target(name);
      const std::string missing = kernels::missing_features(target);
      if (kernels::is_foreign(target)) {
        add_once(chosen, {&target, default_core(target)});
      } else if (!missing.empty()) {
        throw InputError(fmt::format("target {} needs {}, which this processor lacks; --core {} estimates it",
                                     name, missing, default_core(target)->name));
      }
    }
    for (const kernels::Target* target : running) {
      const bool is_automatic = target->name != "portable" || !has_lanes;
      if (name == "all" || name == target->name || (name == "auto" && is_automatic))
        add_once(chosen, {target});
    }
  }
  return chosen;
}

std::vector<Venue> venues_on_core(const Names& names, const Core& core) {
  std::vector<Venue> chosen;
  for (const std::string& name : names.empty() ? Names{"auto"} : names) {
    if (name == kDeviceTarget) throw InputError("--core: the target cuda can only be measured");
    if (name != "auto" && name != "all") {
      const kernels::Target& target = kernels::find_target(name);
      add_once(chosen, {&target, &require_core_running(core, target)});
      continue;
    }
    for (const kernels::Target& target : kernels::targets()) {
      const Core* state = core_running(core, target);
      if (state != nullptr && (name == "all" || target.architecture == core.architecture))
        add_once(chosen, {&target, state});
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

bool takes_radix(const Venue& venue, int radix) {
  try {
    require_radix_at(venue, radix);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::optional<std::string> why_not_taken(const kernels::Target& target, const Integer& p) {
  try {
    kernels::radices_for(target, p);
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string short_name(const BenchPrime& prime) {
  const std::string name = prime.expression.empty() ? prime.p.hex() : prime.expression;
  return name.size() <= 120 ? name : name.substr(0, 100) + "...";
}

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
      if (const workloads::Workload* workload = workloads::workload_of_operation(op))
        throw InputError(fmt::format("--op: {} is measured by --workload {}", op, workload->name));
      require_among(bench_operations(), op, "operation");
      add_once(chosen, op);
    }
  }
  return chosen;
}

void require_bench_operation(std::string_view name) {
  Names known = bench_operations();
  for (const workloads::Workload& workload : workloads::workloads()) {
    for (int part = 0; part < std::ssize(workload.parts); ++part) known.push_back(workload.operation(part));
  }
  require_among(known, name, "operation");
}

BenchPlan::BenchPlan(const BenchRequest& request)
    : ops_(request.ops.empty() && !request.workloads.empty() ? Names() : chosen_operations(request.ops)),
      ops_are_named_(!request.ops.empty()),
      venues_(request.core.empty() ? venues_without_core(request.targets)
                                   : venues_on_core(request.targets, find_core(request.core))),
      algorithms_(request.algorithms),
      goal_(request.goal) {
  Names known{"auto", "all"};
  for (const std::string& op : ops_) {
    for (const kernels::Recipe& recipe : kernels::recipes(op)) add_once(known, recipe.name);
    if (kernels::recipes(op).empty()) add_once(known, std::string(kLibraryAlgorithm));
  }
  for (const workloads::Workload* workload : request.workloads) {
    for (const workloads::Algorithm& algorithm : workload->algorithms)
      add_once(known, std::string(algorithm.name));
  }
  for (const std::string& name : algorithms_) require_among(known, name, "algorithm");
  for (const int radix : request.radices) {
    std::string refusals;
    for (const Venue& venue : venues_) {
      try {
        require_radix_at(venue, radix);
        add_once(radices_, radix);
      } catch (const InputError& error) {
        refusals += (refusals.empty() ? "--radix: " : "; ") + std::string(error.what());
      }
    }
    if (!lists(radices_, radix) && !venues_.empty()) throw InputError(refusals);
  }
  if (venues_.empty() || lists(request.ops, "all") ||
      std::ranges::any_of(venues_, [](const Venue& venue) { return venue.core == nullptr; })) {
    return;
  }
  for (const std::string& op : ops_) {
    if (!kernels::recipes(op).empty()) continue;
    throw InputError(fmt::format(
        "--op: {} is built on several kernels, and only single ones are estimated, such as mul and fp2-mul",
        op));
  }
}

std::vector<int> BenchPlan::named_radices(const Venue& venue) const {
  std::vector<int> radices = radices_;
  std::erase_if(radices, [&](int radix) { return !takes_radix(venue, radix); });
  return radices;
}

std::vector<int> BenchPlan::radices_of(const std::string& op, const Venue& venue,
                                       const BenchPrime& prime) const {
  std::vector<int> radices = radices_;
  if (radices.empty()) {
    radices = kernels::radices_for(*venue.target, prime.p);
    if (op == "reduce") add_once(radices, prime.word);
  }
  std::erase_if(radices, [&](int radix) { return !takes_radix(venue, radix); });
  if (radices_.empty() && op != "reduce" && !ops_are_named_) radices.resize(1);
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
    const bool is_kernel = !kernels::recipes(op).empty();
    for (const Venue& venue : venues_) {
      if (!is_kernel && venue.core != nullptr) continue;
      if (const auto reason = why_not_taken(*venue.target, prime.p)) {
        if (refusal.empty()) refusal = *reason;
        continue;
      }
      for (const int radix : radices_of(op, venue, prime)) {
        KernelSet set{.prime = &prime,
                      .op = op,
                      .target = venue.target,
                      .radix = radix,
                      .core = venue.core,
                      .goal = goal_};
        if (is_kernel) choose_recipes(set, refusal);
        if (!is_kernel || !set.recipes.empty()) sets.push_back(std::move(set));
      }
    }
  }
  if (sets.empty() && !venues_.empty() && !ops_.empty())
    throw InputError(refusal.empty() ? "no kernel has that algorithm" : refusal);
  return sets;
}

Names drop_missing_targets(BenchRequest& request) {
  Names notes;
  if (!request.core.empty()) return notes;
  std::vector<Venue> dropped;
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
    dropped.push_back({&target});
    return true;
  });
  if (notes.empty()) return notes;
  const auto kept = request.targets.empty() ? decltype(dropped)() : venues_without_core(request.targets);
  const auto dropped_radices = std::erase_if(request.radices, [&](int radix) {
    const auto takes = [&](const Venue& venue) { return takes_radix(venue, radix); };
    if (had_device && radix == kDeviceRadix) return !names_device() && std::ranges::none_of(kept, takes);
    return std::ranges::any_of(dropped, takes) && std::ranges::none_of(kept, takes);
  });
  if (request.targets.empty() || (dropped_radices > 0 && request.radices.empty())) request.primes.clear();
  return notes;
}

}  // namespace zeroword
