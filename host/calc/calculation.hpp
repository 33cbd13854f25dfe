// The operations of `calc`, and the packed rows that they take and give. arithmetic.proto defines the
// packing.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword::calc {

enum class Kind { kAdd, kSub, kNeg, kHalf, kMul, kSqr, kInv, kSqrt, kIsSquare, kPow, kSop, kExchange };

struct Calculation {
  std::string_view name;
  Kind kind = Kind::kAdd;
  int degree = 1;    // the numbers in an element: 1 in Fp, 2 in Fp2
  int elements = 1;  // in a row; for a sum of products, in one pair; for a power, with the exponent

  // An exponent is as wide as an element.
  int operand_numbers() const { return degree * elements; }
  int result_numbers() const { return kind == Kind::kIsSquare ? 1 : degree; }
};

// Throws InputError, with the names that exist.
const Calculation& find_calculation(std::string_view name);

struct Batch {
  std::string operands;
  std::vector<std::uint32_t> pairs;  // of each row, for a sum of products
};

struct Results {
  std::string values;
  std::vector<std::uint32_t> absent;  // the rows that have no square root; their values are 0
};

}  // namespace zeroword::calc
