#include "host/field/tuning.hpp"

#include <algorithm>
#include <deque>
#include <future>

#include "host/bench/timing.hpp"
#include "host/kernels/arguments.hpp"
#include "host/kernels/kernel.hpp"

namespace zeroword::field {
namespace {

constexpr std::size_t kMostRadices = 3;
constexpr int kSamples = 96;
// A later entry must win by this much, so that noise seldom changes a library between runs.
constexpr double kMargin = 1.01;

using Kernels = std::vector<kernels::Kernel>;

// Generating and compiling take far longer than timing, so they run side by side.
std::future<Kernels> start_loading(const Candidates& open, std::string_view operation,
                                   const kernels::KernelCache& cache) {
  kernels::require_runnable(*open.likeliest.target);
  return std::async(std::launch::async, [&open, operation, &cache] {
    return kernels::load_kernels(cache, open.likeliest.layout, kernels::find_operation(operation),
                                 open.recipes.at(operation), *open.likeliest.target);
  });
}

const kernels::Kernel& fastest_kernel(const Kernels& entries, int lanes, const std::stop_token& stop) {
  // Operands stay 0: a kernel takes the same time on all.
  std::deque<kernels::Arguments> arguments;
  std::vector<Chain> chains;
  chains.reserve(entries.size());
  for (const kernels::Kernel& kernel : entries) {
    const auto pointers = arguments.emplace_back(kernel.declaration, lanes, true).pointers();
    chains.emplace_back([&kernel, pointers](int length) { kernel.run(pointers, length); });
  }
  const std::vector<Timing> timings = time_chains(chains, kSamples, stop);
  std::size_t best = 0;
  for (std::size_t i = 1; i < timings.size(); ++i) {
    if (timings[i].mean * kMargin < timings[best].mean) best = i;
  }
  return entries[best];
}

// Of the radices, the one with the fastest mul; that recipe is then its only one.
Candidates fastest_radix(std::vector<Candidates> all, const kernels::KernelCache& cache,
                         const std::stop_token& stop) {
  if (all.size() == 1) return all.front();
  std::vector<std::future<Kernels>> loads(std::min(all.size(), kMostRadices));
  for (std::size_t i = 0; i < loads.size(); ++i) loads[i] = start_loading(all[i], "mul", cache);
  Kernels entries;
  for (std::future<Kernels>& load : loads) std::ranges::move(load.get(), std::back_inserter(entries));
  const kernels::Kernel& best = fastest_kernel(entries, all.front().likeliest.target->lanes, stop);
  Candidates open = *std::ranges::find(all, best.declaration.radix,
                                       [](const Candidates& each) { return each.likeliest.layout.radix(); });
  open.recipes["mul"] = {best.recipe};
  open.likeliest.recipes["mul"] = best.recipe;
  return open;
}

}  // namespace

Plan measured_plan(const Request& request, const kernels::KernelCache& cache, const std::stop_token& stop) {
  const Candidates open = fastest_radix(candidates(request), cache, stop);
  std::map<std::string_view, std::future<Kernels>> loads;
  for (const auto& [operation, recipes] : open.recipes) {
    if (recipes.size() > 1) loads[operation] = start_loading(open, operation, cache);
  }
  for (const auto& [operation, load] : loads) load.wait();
  Plan plan = open.likeliest;
  for (auto& [operation, load] : loads)
    plan.recipes[operation] = fastest_kernel(load.get(), plan.target->lanes, stop).recipe;
  return plan;
}

}  // namespace zeroword::field
