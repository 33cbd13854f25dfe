// Each lane pairs multiples a·G1 and b·G2 of its own. FLINT computes those, and the power e(G1, G2)^(a·b)
// that the result must be.
#include "host/protocols/table.hpp"

#include <random>

#include "host/base/errors.hpp"
#include "host/codegen/library/tower/choice.hpp"
#include "host/protocols/pairing/pairing.hpp"

namespace zeroword::protocols {
namespace {

enum PairingPart { kWhole, kMillerLoop, kFinalExponentiation };

class PairingRun final : public Run {
 public:
  explicit PairingRun(const Setting& setting)
      : curve_(pairing::find_curve(setting.plan.layout.p(), setting.plan.layout.nonresidue())),
        fields_(curve_, setting.plan, setting.algorithm, setting.cache, setting.purpose),
        pairing_(curve_, fields_),
        points_(fields_, 1, 2 + 2 * curve_.twist_degree()),
        values_(fields_, curve_.degree(), 4) {
    const field::Reference top(curve_.p, curve_.degree(), curve_.nonresidue);
    const field::Element base = pair_generators(top);
    std::mt19937_64 random(setting.seed);
    std::vector<std::vector<Integer>> columns(2 + 2 * curve_.twist_degree());
    for (int lane = 0; lane < fields_.field.lanes(); ++lane) {
      if (setting.stop.stop_requested()) throw Interrupted();
      const Integer a = Integer(random() >> 32) % (curve_.r - 2) + 2,
                    b = Integer(random() >> 32) % (curve_.r - 2) + 2;
      const std::vector<Integer> numbers = pairing::numbers_of(curve_.first_curve().multiply(curve_.g1, a),
                                                               curve_.second_curve().multiply(curve_.g2, b));
      for (std::size_t i = 0; i < numbers.size(); ++i) columns[i].push_back(numbers[i]);
      expected_.push_back(top.pow(base, a * b));
    }
    for (int i = 0; i < std::ssize(columns); ++i) fields_.field.set(points_[i], columns[i]);
  }

  void run(int part) override {
    if (part == kWhole) pairing_.pair(values_[0], points_[0]);
    if (part == kMillerLoop) pairing_.miller_loop(values_[1], points_[0]);
    if (part == kFinalExponentiation) pairing_.final_exponentiation(values_[2], values_[1]);
  }

  const field::Field& library(int /*part*/) const override { return fields_.field; }

  void check() override {
    // The loop may have run since its result was last raised.
    pairing_.final_exponentiation(values_[3], values_[1]);
    for (const int index : {0, 2, 3}) {
      if (fields_.field.get(values_[index], curve_.degree()) != expected_)
        throw Error("the pairing is not bilinear");
    }
  }

 private:
  field::Element pair_generators(const field::Reference& top) {
    fields_.field.broadcast(points_[0], pairing::numbers_of(curve_.g1, curve_.g2));
    pairing_.pair(values_[3], points_[0]);
    field::Element value = fields_.field.get(values_[3], curve_.degree()).front();
    if (value == top.one() || top.pow(value, curve_.r) != top.one())
      throw Error("the pairing of the generators does not have order r");
    return value;
  }

  pairing::Curve curve_;
  pairing::Fields fields_;
  pairing::Pairing pairing_;
  pairing::Slots points_;
  pairing::Slots values_;  // the result of each part, and one for checks
  std::vector<field::Element> expected_;
};

}  // namespace

Workload pairing_workload() {
  return {.name = "pairing",
          .summary = "the optimal ate pairing of a BLS12 or BLS24 curve",
          .parts = {"", "miller-loop", "final-exponentiation"},
          .algorithms = {{.name = tower::kMerged, .has_own_code = true},
                         {.name = tower::kLazy, .has_own_code = true},
                         {.name = tower::kMixed, .has_own_code = true, .is_default = false},
                         {.name = tower::kPlain, .has_own_code = true, .is_default = false}},
          .misfit = pairing::misfit,
          .prepare = [](const Setting& setting) -> std::unique_ptr<Run> {
            return std::make_unique<PairingRun>(setting);
          }};
}

}  // namespace zeroword::protocols
