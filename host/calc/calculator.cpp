#include "host/calc/calculator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "host/base/errors.hpp"

namespace zeroword::calc {
namespace {

// Where the operands and results lie, counted in fp_t. Each has room for two elements of Fp2.
constexpr int kLeft = 0, kRight = 4, kResult = 8, kPartialSum = 12, kSlots = 16;
constexpr field::Mask kEveryLane = ~field::Mask{0};

bool has_lane(field::Mask mask, std::size_t lane) { return (mask >> lane & 1) != 0; }

}  // namespace

Calculator::Calculator(const field::Field& field, const Calculation& calculation)
    : field_(field),
      calculation_(calculation),
      functions_(calculation.degree == 1 ? field.fp() : field.fp2()),
      slots_(field.elements(kSlots)),
      lane_bytes_(field.bytes() * field.lanes() * calculation.degree) {}

Results Calculator::run(std::string_view operands, std::span<const std::uint32_t> pairs,
                        const std::stop_token& stop) {
  const std::vector<std::string_view> rows = rows_of(operands, pairs);
  Results results;
  results.values.resize(rows.size() * calculation_.result_numbers() * field_.bytes());
  for (std::size_t first = 0; first < rows.size(); first += field_.lanes()) {
    if (stop.stop_requested()) throw Interrupted();
    const std::size_t count = std::min<std::size_t>(field_.lanes(), rows.size() - first);
    store(results, first, count, compute(std::span(rows).subspan(first, count), stop));
    rows_done_ += count;
  }
  return results;
}

std::vector<std::string_view> Calculator::rows_of(std::string_view operands,
                                                  std::span<const std::uint32_t> pairs) const {
  const std::size_t unit = calculation_.operand_numbers() * field_.bytes();
  std::uint64_t units = 0;
  for (const std::uint32_t count : pairs) units += count;
  if (calculation_.kind != Kind::kSop) {
    if (!pairs.empty()) throw InputError(fmt::format("{} takes no `pairs`", calculation_.name));
    if (operands.size() % unit != 0) {
      throw InputError(
          fmt::format("a batch of {} bytes is no whole number of rows: {} takes {} bytes in each",
                      operands.size(), calculation_.name, unit));
    }
  } else if (std::find(pairs.begin(), pairs.end(), 0) != pairs.end()) {
    throw InputError("a sum of products has at least one pair");
  } else if (operands.size() % unit != 0 || operands.size() / unit != units) {
    throw InputError(fmt::format("`pairs` counts {} pairs of {} bytes, and the batch has {} bytes", units,
                                 unit, operands.size()));
  }
  std::vector<std::string_view> rows(pairs.empty() ? operands.size() / unit : pairs.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = operands.substr(0, pairs.empty() ? unit : unit * pairs[i]);
    operands.remove_prefix(rows[i].size());
  }
  return rows;
}

field::Mask Calculator::compute(Rows rows, const std::stop_token& stop) {
  std::uint64_t* const result = slots_[kResult];
  const auto unary = [&](field::Functions::Unary function) { function(result, slots_[kLeft]); };
  const auto binary = [&](field::Functions::Binary function) {
    load(kRight, rows, 1);
    function(result, slots_[kLeft], slots_[kRight]);
  };
  if (calculation_.kind != Kind::kSop) load(kLeft, rows, 0);
  // clang-format off
  switch (calculation_.kind) {
    case Kind::kAdd: binary(functions_.add); break;
    case Kind::kSub: binary(functions_.sub); break;
    case Kind::kMul: binary(functions_.mul); break;
    case Kind::kNeg: unary(functions_.neg); break;
    case Kind::kHalf: unary(functions_.half); break;
    case Kind::kSqr: unary(functions_.sqr); break;
    case Kind::kInv: unary(functions_.inv); break;
    case Kind::kPow: power(rows); break;
    case Kind::kSop: sum_of_products(rows, stop); break;
    case Kind::kSqrt: return functions_.sqrt(result, slots_[kLeft]);
    case Kind::kIsSquare: return functions_.is_square(slots_[kLeft]);
  }
  // clang-format on
  return kEveryLane;
}

// The time follows the longest exponent among the lanes.
void Calculator::power(Rows rows) {
  const std::size_t width = calculation_.degree * field_.bytes();
  std::size_t length = 1;
  for (const std::string_view row : rows)
    length = std::max(length, row.substr(width).find_last_not_of('\0') + 1);
  std::fill(lane_bytes_.begin(), lane_bytes_.end(), 0);
  for (std::size_t lane = 0; lane < rows.size(); ++lane)
    std::memcpy(&lane_bytes_[lane * length], rows[lane].data() + width, length);
  functions_.pow(slots_[kResult], slots_[kLeft], lane_bytes_.data(), length);
}

// Two pairs at a time, which share one reduction. Shorter rows are padded with zeros.
void Calculator::sum_of_products(Rows rows, const std::stop_token& stop) {
  const int degree = calculation_.degree;
  std::size_t elements = 0;
  for (const std::string_view row : rows)
    elements = std::max(elements, row.size() / (degree * field_.bytes()));
  for (std::size_t first = 0; first < elements; first += 4) {
    if (stop.stop_requested()) throw Interrupted();
    const bool has_two_pairs = first + 2 < elements;
    load(kLeft, rows, first);
    load(kRight, rows, first + 1);
    if (has_two_pairs) {
      load(kLeft + degree, rows, first + 2);
      load(kRight + degree, rows, first + 3);
    }
    (has_two_pairs ? functions_.sop : functions_.mul)(slots_[first == 0 ? kResult : kPartialSum],
                                                      slots_[kLeft], slots_[kRight]);
    if (first > 0) functions_.add(slots_[kResult], slots_[kResult], slots_[kPartialSum]);
  }
}

void Calculator::load(int slot, Rows rows, std::size_t index) {
  const std::size_t bytes = field_.bytes();
  for (int part = 0; part < calculation_.degree; ++part) {
    const std::size_t number = index * calculation_.degree + part;
    for (std::size_t lane = 0; lane < static_cast<std::size_t>(field_.lanes()); ++lane) {
      if (lane < rows.size() && number * bytes < rows[lane].size()) {
        std::memcpy(&lane_bytes_[lane * bytes], rows[lane].data() + number * bytes, bytes);
      } else {
        std::memset(&lane_bytes_[lane * bytes], 0, bytes);
      }
    }
    const field::Mask is_below_p = field_.fp().from_bytes(slots_[slot + part], lane_bytes_.data());
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      if (has_lane(is_below_p, lane)) continue;
      throw InputError(fmt::format("number {} of row {} is not below p", number, rows_done_ + lane));
    }
  }
}

void Calculator::store(Results& results, std::size_t first_row, std::size_t rows, field::Mask truth) {
  const std::size_t bytes = field_.bytes();
  const auto place = [&](std::size_t lane, int part) {
    return &results.values[((first_row + lane) * calculation_.result_numbers() + part) * bytes];
  };
  if (calculation_.kind == Kind::kIsSquare) {
    for (std::size_t lane = 0; lane < rows; ++lane) *place(lane, 0) = has_lane(truth, lane) ? 1 : 0;
    return;
  }
  for (int part = 0; part < calculation_.degree; ++part) {
    field_.fp().to_bytes(lane_bytes_.data(), slots_[kResult + part]);
    for (std::size_t lane = 0; lane < rows; ++lane) {
      if (has_lane(truth, lane)) {
        std::memcpy(place(lane, part), &lane_bytes_[lane * bytes], bytes);
      } else if (part == 0) {
        results.absent.push_back(first_row + lane);
      }
    }
  }
}

}  // namespace zeroword::calc
