// Each part is one call of the library that `gen --tower` exports, on the elements of its check.
#include "host/protocols/table.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <deque>
#include "host/base/errors.hpp"
#include "host/codegen/library/check.hpp"
#include "host/codegen/library/tower/products.hpp"
#include "host/codegen/named.hpp"

namespace zeroword::protocols {
namespace {

struct TowerPart {
  std::string_view name;
  int degree;
  std::string_view function;
};

// The lines are those of BLS12-381, whose twist is of type M, and of BLS24-509, whose twist is of type D.
constexpr std::array<TowerPart, 17> kTowerParts{{{"fp4-mul", 4, "mul"},
                                                 {"fp4-sqr", 4, "sqr"},
                                                 {"fp4-sparse", 4, "mul_sparse"},
                                                 {"fp6-mul", 6, "mul"},
                                                 {"fp6-sqr", 6, "sqr"},
                                                 {"fp6-sparse", 6, "mul_sparse"},
                                                 {"fp8-mul", 8, "mul"},
                                                 {"fp8-sqr", 8, "sqr"},
                                                 {"fp8-sparse", 8, "mul_sparse"},
                                                 {"fp12-mul", 12, "mul"},
                                                 {"fp12-sqr", 12, "sqr"},
                                                 {"fp12-sparse", 12, "mul_line_m"},
                                                 {"fp12-cyclotomic", 12, "cyclotomic_sqr"},
                                                 {"fp24-mul", 24, "mul"},
                                                 {"fp24-sqr", 24, "sqr"},
                                                 {"fp24-sparse", 24, "mul_line_d"},
                                                 {"fp24-cyclotomic", 24, "cyclotomic_sqr"}}};

int top_degree_of(const TowerPart& part) { return part.degree % 6 == 0 && part.degree != 24 ? 12 : 24; }

class TowerRun final : public Run {
 public:
  explicit TowerRun(const Setting& setting) {
    std::mt19937_64 random(setting.seed);
    for (const TowerPart& part : kTowerParts) {
      if (setting.stop.stop_requested()) throw Interrupted();
      const int top = top_degree_of(part);
      if (!towers_.contains(top))
        towers_.try_emplace(top, setting.plan, setting.cache, setting.purpose,
                            std::array{tower::library_part(setting.plan, {top, setting.algorithm})});
      calls_.emplace_back(towers_.at(top), part, random);
    }
  }

  void run(int part) override { calls_[part].direct(); }

  field::Counts count(int part) override {
    Call& call = calls_[part];
    field::Functions functions = library(part).in(call.flint.degree());
    field::Counts counts;
    const field::Observation counting(library(part), &counts);
    call.function.binding(functions)->relay(call.arguments);
    return counts;
  }

  const field::Field& library(int part) const override {
    return towers_.at(top_degree_of(kTowerParts.at(part)));
  }

  void check() override {
    for (const Call& call : calls_) call.trial.expect(call.function, call.trial.expected(call.function));
  }

 private:
  struct Call {
    Call(const field::Field& loaded, const TowerPart& part, std::mt19937_64& random)
        : function(codegen::find_named(field::api(), part.function, "function")),
          flint(loaded.plan().layout, part.degree),
          trial(loaded, flint, sample_inputs(flint, loaded.plan().layout, loaded.lanes(), 0, random), 0, 1),
          arguments(trial.prepare(function)),
          direct(loaded.address_of(function.symbol(part.degree)), arguments) {}

    const field::ApiFunction& function;
    field::Reference flint;
    field::Trial trial;
    std::vector<codegen::Argument> arguments;
    field::DirectCall direct;
  };

  std::map<int, field::Field> towers_;
  std::deque<Call> calls_;
};

}  // namespace

Workload tower_workload() {
  Workload workload{.name = "tower",
                    .summary = "products, squares and sparse products in Fp4, Fp6, Fp8, Fp12 and Fp24",
                    .misfit = [](const Integer& p) { return tower::misfit(p, 24); },
                    .prepare = [](const Setting& setting) -> std::unique_ptr<Run> {
                      return std::make_unique<TowerRun>(setting);
                    }};
  for (const TowerPart& part : kTowerParts) workload.parts.push_back(part.name);
  for (const std::string_view name : tower::algorithms()) {
    workload.algorithms.push_back(
        {.name = name, .has_own_code = name != tower::kPlain, .is_default = name != tower::kPlain});
  }
  return workload;
}

}  // namespace zeroword::protocols
