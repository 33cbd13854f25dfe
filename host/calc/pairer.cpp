#include "host/calc/pairer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/protocols/pairing/pairing.hpp"
#include "host/protocols/pairing/projective.hpp"

namespace zeroword::calc {
namespace {

using pairing::Standing;

// Rows in the lanes. The generators stand in for a neutral point, and fill the lanes that are left over.
class PairedRows {
 public:
  explicit PairedRows(const PairingField& loaded)
      : field_(loaded.fields.field),
        fields_(loaded.fields),
        membership_(loaded.curve, fields_),
        pairing_(loaded.curve, fields_),
        generators_(loaded.generators),
        points_(field_.elements(static_cast<int>(generators_.size() / field_.bytes()))),
        result_(field_.elements(loaded.curve.degree())) {}

  // At most a row for each lane.
  void append_results(std::string_view operands, Results& results) {
    const std::size_t row_bytes = generators_.size(), result_bytes = fields_.top.degree * field_.bytes();
    load(operands);
    const Standing first = membership_.of_first(points_[0]), second = membership_.of_second(points_[2]);
    pairing_.pair(result_[0], points_[0]);
    std::string values(field_.lanes() * result_bytes, '\0');
    fields_.top.to_bytes(reinterpret_cast<std::uint8_t*>(values.data()), result_[0]);
    for (std::size_t lane = 0; lane < operands.size() / row_bytes; ++lane) {
      const auto row = static_cast<std::uint32_t>(results.values.size() / result_bytes);
      results.refusal = refusal_of(first, lane, {row, 0});
      if (!results.refusal) results.refusal = refusal_of(second, lane, {row, 2});
      if (results.refusal) return;
      results.values += is_trivial_[lane] ? '\1' + std::string(result_bytes - 1, '\0')
                                          : values.substr(lane * result_bytes, result_bytes);
    }
  }

 private:
  static std::optional<Refusal> refusal_of(const Standing& standing, std::size_t lane, Refusal place) {
    const bool is_first = place.number == 0;
    if ((standing.is_on_curve >> lane & 1) == 0) {
      place.reason =
          fmt::format("the {} (--generators shows the equations, and the order of the numbers)",
                      is_first ? "first point is not on the curve" : "second point is not on the twist");
    } else if ((standing.is_in_group >> lane & 1) == 0) {
      place.reason = is_first ? "the first point is on the curve, but not in its subgroup G1 of order r"
                              : "the second point is on the twist, but not in its subgroup G2 of order r";
    } else {
      return std::nullopt;
    }
    return place;
  }

  void load(std::string_view operands) {
    const std::size_t bytes = field_.bytes(), row_bytes = generators_.size();
    std::string rows(operands);
    rows.resize(field_.lanes() * row_bytes);
    is_trivial_.assign(field_.lanes(), false);
    for (int lane = 0; lane < field_.lanes(); ++lane) {
      for (const auto& [begin, end] :
           {std::pair(std::size_t{0}, 2 * bytes), std::pair(2 * bytes, row_bytes)}) {
        if (rows.find_first_not_of('\0', lane * row_bytes + begin) < lane * row_bytes + end) continue;
        rows.replace(lane * row_bytes + begin, end - begin, generators_, begin, end - begin);
        is_trivial_[lane] = true;
      }
    }
    for (int number = 0; number * bytes < row_bytes; ++number) {
      std::string lanes;
      for (int lane = 0; lane < field_.lanes(); ++lane)
        lanes.append(rows, lane * row_bytes + number * bytes, bytes);
      field_.fp().from_bytes(points_[number], reinterpret_cast<const std::uint8_t*>(lanes.data()));
    }
  }

  const field::Field& field_;
  const pairing::Fields& fields_;
  pairing::Membership membership_;
  pairing::Pairing pairing_;
  std::string_view generators_;
  field::Elements points_, result_;
  std::vector<bool> is_trivial_;
};

}  // namespace

const Calculation& pairing_over(const Integer& p) {
  static const Calculation kBls24{"pairing", Kind::kPairing, 24, 2};
  return pairing::require_seed(p).degree == 24 ? kBls24 : find_calculation("pairing");
}

PairingField::PairingField(const field::Plan& plan)
    : curve(pairing::find_curve(plan.layout.p(), plan.layout.nonresidue())),
      fields(curve, plan, "auto", codegen::KernelCache()) {
  for (const Integer& number : pairing::numbers_of(curve.g1, curve.g2))
    field::append_bytes(generators, number, fields.field.bytes());
}

std::size_t Pairer::preferred_rows() const { return std::max(8, loaded_.fields.field.lanes()); }

Results Pairer::run(std::string_view operands, std::span<const std::uint32_t> /*pairs*/,
                    const std::stop_token& stop) {
  PairedRows rows(loaded_);
  Results results;
  const std::size_t step = loaded_.fields.field.lanes() * loaded_.generators.size();
  for (std::size_t at = 0; at < operands.size() && !results.refusal; at += step) {
    if (stop.stop_requested()) throw Interrupted();
    rows.append_results(operands.substr(at, step), results);
  }
  return results;
}

}  // namespace zeroword::calc
