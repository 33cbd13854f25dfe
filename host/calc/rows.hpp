// Checks a batch of packed rows, once and before any backend sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "host/base/errors.hpp"
#include "host/calc/calculation.hpp"
#include "host/number/integer.hpp"

namespace zeroword::calc {

// A number that is not below p, or a backend's refusal. Both places count from 0: the row in the stream, and
// the number in the row.
class BadOperand : public InputError {
 public:
  BadOperand(std::uint64_t row_index, std::uint64_t number_index);
  BadOperand(std::uint64_t rows_before, const Refusal& refusal);

  std::uint64_t row;
  std::uint64_t number;
};

class RowChecker {
 public:
  RowChecker(const Integer& p, const Calculation& calculation);

  std::size_t number_bytes() const { return p_.size(); }
  // The bytes of a row; in a sum of products, of a pair.
  std::size_t unit_bytes() const { return calculation_.operand_numbers() * number_bytes(); }

  // Takes the next batch of a stream. Where it has a bad operand, cuts it to the rows before the first, and
  // gives that. Throws InputError where it is no whole number of rows.
  std::optional<BadOperand> check(Batch& batch);

 private:
  void require_whole_rows(const Batch& batch) const;
  bool is_below_p(const char* number) const;

  std::string p_;  // packed
  Calculation calculation_;
  std::uint64_t rows_before_ = 0;
};

}  // namespace zeroword::calc
