// Runs one operation over packed rows, a row in each lane of a field's generated library.
#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "host/calc/calculation.hpp"
#include "host/field/field.hpp"

namespace zeroword::calc {

// Not thread-safe; several may share a Field.
class Calculator {
 public:
  Calculator(const field::Field& field, const Calculation& calculation);

  // Throws InputError where the batch is no whole number of rows, or an operand is not below p: that names
  // its row, counted over all batches. Throws Interrupted.
  Results run(std::string_view operands, std::span<const std::uint32_t> pairs, const std::stop_token& stop);

 private:
  using Rows = std::span<const std::string_view>;

  std::vector<std::string_view> rows_of(std::string_view operands,
                                        std::span<const std::uint32_t> pairs) const;
  // Gives the lanes whose result is true, or exists.
  field::Mask compute(Rows rows, const std::stop_token& stop);
  void power(Rows rows);
  void sum_of_products(Rows rows, const std::stop_token& stop);
  // Element `index` of each row, or 0 where there is none, to the element that starts at `slot`.
  void load(int slot, Rows rows, std::size_t index);
  void store(Results& results, std::size_t first_row, std::size_t rows, field::Mask truth);

  const field::Field& field_;
  const Calculation& calculation_;
  const field::Functions& functions_;
  field::Elements slots_;
  std::vector<std::uint8_t> lane_bytes_;
  std::uint64_t rows_done_ = 0;
};

}  // namespace zeroword::calc
