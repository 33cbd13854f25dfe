#include "host/codegen/package/generate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/stop_scope.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/choose/tuning.hpp"
#include "host/codegen/formula/loaded.hpp"
#include "host/codegen/library/device.hpp"
#include "host/codegen/library/ladder/ladder.hpp"
#include "host/codegen/library/ladder/sources.hpp"
#include "host/codegen/library/tower/products.hpp"
#include "host/codegen/named.hpp"
#include "host/codegen/package/proved.hpp"
#include "host/codegen/package/wrapper.hpp"

namespace zeroword::package {
namespace {

std::vector<std::string> words_for(std::string_view part, bool is_wanted, std::vector<std::string> words) {
  if (is_wanted || words.empty()) return words;
  throw InputError(
      fmt::format("'{0}' is an algorithm of the {1}: add --{1}", excerpt_of(words.front()), part));
}

bool leaves_a_choice(const std::vector<field::Candidates>& open) {
  return open.size() > 1 ||
         std::ranges::any_of(open.front().recipes, [](const auto& entry) { return entry.second.size() > 1; });
}

struct ChosenWrapper {
  const Wrapper* wrapper;
  std::string flag;
};

// Nothing for the C library as it is.
std::optional<ChosenWrapper> wrapper_for(const Request& request) {
  const Wrapper& language = codegen::find_named(languages(), request.language, "language");
  const Wrapper& api = codegen::find_named(apis(), request.api, "API");
  if (language.wrap != nullptr && api.wrap != nullptr)
    throw InputError(fmt::format("--api {} is for C: leave out --language {}", api.name, language.name));
  if (language.wrap != nullptr) return ChosenWrapper{&language, "--language " + request.language};
  if (api.wrap != nullptr) return ChosenWrapper{&api, "--api " + request.api};
  return std::nullopt;
}

}  // namespace

Library generate(Request request, const GpuCheck& check_on_gpu, const std::stop_token& stop) {
  const StopScope scope(stop);
  const std::optional<ChosenWrapper> chosen = wrapper_for(request);
  if (chosen) chosen->wrapper->prepare(request);
  field::Request& wanted = request.field;
  const auto ladder_words =
      words_for("ladder", request.has_ladder, ladder::take_ladder_words(wanted.algorithms));
  const auto tower_words = words_for("tower", request.tower != 0, tower::take_tower_words(wanted.algorithms));
  const auto formula_words =
      words_for("formula", request.formulas.has_value(), take_formula_words(wanted.algorithms));
  // For the latency, tuning chooses among the targets with one lane, unless a ladder is chosen beforehand.
  if (wanted.target == "auto" && (wanted.goal != field::Goal::kLatency || request.has_ladder))
    wanted.target = field::fastest_target(1).name;
  const bool is_for_gpu = wanted.target == "cuda";
  if (is_for_gpu && (request.has_ladder || request.tower != 0))
    throw InputError(fmt::format("target cuda has no {}", request.tower != 0 ? "tower" : "ladder"));

  std::optional<tower::Choice> tower;
  if (request.tower != 0) {
    tower::require_tower_name(wanted.name);
    tower = tower::choose(wanted.p, request.tower, tower_words);
  }
  const std::vector<field::Candidates> open =
      is_for_gpu ? std::vector{field::Candidates{field::device_plan(wanted)}} : field::candidates(wanted);
  Library library{open.front().likeliest};
  field::Plan& plan = library.plan;
  std::optional<ladder::Choice> ladder;
  if (request.has_ladder) ladder = ladder::choose(wanted.p, *plan.target, ladder_words);
  const std::span<const formula::Formula> formulas =
      request.formulas ? std::span(request.formulas->formulas) : std::span<formula::Formula>();
  const auto other_parts = [&] {
    std::vector<field::Part> parts;
    if (ladder) parts.push_back(ladder::library_part(plan, *ladder));
    if (tower) parts.push_back(tower::library_part(plan, *tower));
    return parts;
  };
  const std::string missing = codegen::missing_features(*plan.target);
  // Bad words and names are refused before any tuning, although that takes the library's text once more.
  if (request.formulas && missing.empty() && leaves_a_choice(open))
    require_free_names(plan, pin_routines(plan, formulas, formula_words).routines, other_parts());

  std::optional<codegen::KernelCache> cache;  // only where the target runs
  if (!is_for_gpu && missing.empty()) plan = field::measured_plan(wanted, cache.emplace(), stop);
  PinnedRoutines pinned = pin_routines(plan, formulas, formula_words);
  std::vector<formula::Routine>& routines = pinned.routines;
  const bool has_choice = leaves_a_choice(open) || std::ranges::count(pinned.is_open, true) > 0;
  if (cache) field::measure_methods(routines, pinned.is_open, plan, wanted.goal, *cache, stop);

  ProvedLibrary proved = proved_library(plan, wanted.algorithms, request.wants_proof, [&] {
    std::vector<field::Part> all = other_parts();
    if (request.formulas) all.push_back(formula_part(plan, request.formulas->name, routines, all));
    if (chosen) all.push_back({.flag = chosen->flag});
    return all;
  });
  const std::vector<field::Part>& parts = proved.parts;

  if (cache) {
    const auto loaded = std::make_shared<const formula::LoadedFormulas>(plan, routines, parts, *cache,
                                                                        field::Purpose::kExport);
    if (ladder) const ladder::Ladder checked({loaded, &loaded->field()}, *ladder);
  } else if (!is_for_gpu) {
    library.warning = fmt::format(
        "this processor lacks {}, so {}the library was not run: use `make check` on one that has it", missing,
        has_choice ? "the choices are the likeliest, not measured ones, and " : "");
  } else if (const auto obstacle =
                 check_on_gpu ? check_on_gpu(request) : "this program was built without CUDA") {
    library.warning = *obstacle + ", so the library was not run: use `make check` on a machine with a GPU";
  }
  library.is_checked = library.warning.empty();
  library.is_measured = cache && has_choice;
  library.algorithms = field::pinned_algorithms(plan, parts);
  library.files = std::move(proved.files);
  library.tested_only = proved.tested_only;
  if (chosen) chosen->wrapper->wrap(request, routines, library);
  StopScope::check();
  return library;
}

}  // namespace zeroword::package
