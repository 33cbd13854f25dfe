#include "host/codegen/library/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "host/base/errors.hpp"
#include "host/codegen/library/templates.hpp"
#include "host/codegen/machines/shortlist.hpp"
#include "host/codegen/recipes/forms.hpp"
#include "host/codegen/run/kernel.hpp"
#include "host/primality/verify.hpp"

namespace zeroword::field {
namespace {

using codegen::Recipe;
using Pins = std::map<std::string_view, const Recipe*>;

void pin_one(Pins& pins, std::string_view operation, std::string_view algorithm) {
  const std::string_view known = codegen::find_operation(operation).name;
  if (std::ranges::count(kernel_operations(), known) == 0)
    throw InputError(fmt::format("a library has no kernel for {}", known));
  const Recipe* recipe = algorithm == "auto" ? nullptr : &codegen::find_recipe(known, algorithm);
  if (!pins.emplace(known, recipe).second) throw InputError(fmt::format("{} is given two algorithms", known));
}

void pin_all(Pins& pins, const std::string& algorithm) {
  bool is_known = false;
  for (const std::string_view operation : kernel_operations()) {
    for (const Recipe& recipe : codegen::recipes(operation)) {
      if (recipe.name != algorithm) continue;
      pins.emplace(operation, &recipe);
      is_known = true;
    }
  }
  // Of all operations, this one has the most names to suggest.
  if (!is_known) codegen::find_recipe("fp2-mul", algorithm);
}

// A null recipe stands for auto.
Pins read_pins(const std::vector<std::string>& algorithms) {
  Pins pins;
  for (const std::string& word : algorithms) {
    const std::size_t equals = word.find('=');
    if (equals != std::string::npos) pin_one(pins, word.substr(0, equals), word.substr(equals + 1));
  }
  for (const std::string& word : algorithms) {
    if (word != "auto" && word.find('=') == std::string::npos) pin_all(pins, word);
  }
  std::erase_if(pins, [](const auto& pin) { return pin.second == nullptr; });
  return pins;
}

std::optional<std::string> first_misfit(const Pins& pins, const codegen::Layout& layout,
                                        const codegen::Target& target) {
  for (const auto& [operation, recipe] : pins) {
    if (const auto reason = codegen::misfit_on(target, *recipe, layout))
      return fmt::format("algorithm {} does not fit: {}", recipe->name, *reason);
  }
  return std::nullopt;
}

// The first algorithm that needs a form decides it for all.
codegen::Form pinned_form(const Pins& pins, const Integer& p, int radix, const codegen::Target& target) {
  for (const auto& [operation, recipe] : pins) {
    if (recipe->form) return codegen::in_form_of(*recipe, {p, radix}).form();
  }
  return codegen::likeliest_layout(p, radix, target).form();
}

Candidates open_choices(Plan plan, const Pins& pins) {
  Candidates open{std::move(plan)};
  for (const std::string_view operation : kernel_operations()) {
    open.recipes[operation] =
        pins.contains(operation)
            ? std::vector{pins.at(operation)}
            : codegen::shortlist(open.likeliest.layout, codegen::find_operation(operation),
                                 *open.likeliest.target);
    open.likeliest.recipes[operation] = open.recipes[operation].front();
  }
  return open;
}

}  // namespace

std::span<const std::string_view> kernel_operations() {
  static constexpr std::array<std::string_view, 12> kNames{"mul",     "sqr",    "sop",       "fp2-mul",
                                                           "fp2-sqr", "reduce", "add",       "sub",
                                                           "neg",     "half",   "mul-small", "canonical"};
  return kNames;
}

const codegen::Target& fastest_target(int most_lanes) {
  // On Zen 3, avx2 takes two thirds to three quarters of the time of x64 for a product, from 255 to 765 bits.
  // Arm's vectors multiply 32 bits by 32, two at a time on most cores, which 64-bit limbs match.
  for (const std::string_view name : {"avx512ifma", "avx512", "avx2", "x64", "aarch64"}) {
    for (const codegen::Target& target : codegen::targets()) {
      if (target.name == name && target.lanes <= most_lanes && codegen::missing_features(target).empty())
        return target;
    }
  }
  return codegen::find_target("portable");
}

std::vector<Candidates> candidates(const Request& request) {
  constexpr int kAnyLanes = 32;
  require_name(request.name);
  const codegen::Target& target = request.target == "auto"
                                      ? fastest_target(request.goal == Goal::kLatency ? 1 : kAnyLanes)
                                      : codegen::find_target(request.target);
  if (request.radix != 0) codegen::require_radix(target, request.radix);
  const Pins pins = read_pins(request.algorithms);
  codegen::require_kernel_size(request.p);
  require_probable_prime({request.p, request.p.decimal()});
  codegen::require_nonresidue(request.p, request.nonresidue);

  std::vector<Candidates> all;
  std::optional<std::string> refusal;
  for (const int radix :
       request.radix != 0 ? std::vector{request.radix} : codegen::radices_for(target, request.p)) {
    const codegen::Layout layout(request.p, radix, pinned_form(pins, request.p, radix, target),
                                 request.nonresidue);
    const std::optional<std::string> misfit = first_misfit(pins, layout, target);
    if (!misfit) all.push_back(open_choices({layout, &target, request.name}, pins));
    if (!refusal) refusal = misfit;
  }
  if (all.empty()) throw InputError(refusal.value_or("no radix fits"));
  return all;
}

Plan likeliest_plan(const Request& request) { return candidates(request).front().likeliest; }

std::vector<std::string> take_words(std::vector<std::string>& words,
                                    std::initializer_list<std::string_view> keys,
                                    std::span<const std::string_view> names) {
  const auto ours = std::ranges::stable_partition(words, [&](std::string_view word) {
    const std::size_t end = word.find_first_of("=.");
    return end == word.npos ? std::ranges::count(names, word) == 0
                            : std::ranges::count(keys, word.substr(0, end)) == 0;
  });
  std::vector<std::string> taken(ours.begin(), ours.end());
  words.erase(ours.begin(), ours.end());
  return taken;
}

std::string pinned_algorithms(const Plan& plan) {
  std::string pins;
  for (const std::string_view operation : kernel_operations()) {
    if (codegen::recipes(operation).size() == 1) continue;
    pins += fmt::format("{}{}={}", pins.empty() ? "" : ",", operation, plan.recipes.at(operation)->name);
  }
  return pins;
}

std::string command_line(const Plan& plan) {
  const codegen::Layout& layout = plan.layout;
  const bool is_default = layout.nonresidue() == codegen::default_nonresidue(layout.p());
  return fmt::format("zeroword gen {}{} --target {} --name {} --radix {} --algorithm {}", layout.p().hex(),
                     is_default ? "" : fmt::format(" --nonresidue {}", layout.nonresidue()),
                     plan.target->name, plan.name, layout.radix(), pinned_algorithms(plan));
}

}  // namespace zeroword::field
