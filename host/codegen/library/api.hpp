// The one table of a library's C API. The header, the binding of a loaded library, its counts, the check
// against FLINT and the exported self-test are all made from it.
#pragma once

#include "host/codegen/library/functions.hpp"
#include "host/codegen/library/plan.hpp"
#include "host/codegen/library/reference.hpp"

namespace zeroword::field {

struct Operand {
  enum Kind : std::uint8_t {
    kElement,
    kBatch,   // `count` elements
    kPair,    // two elements
    kWide,    // each number has twice the limbs
    kFactor,  // an element of Fp
    kSparse,  // all but the last of an element's coefficients in the field below
    kLine,    // three elements of the field of a sixth of the degree
    kBytes,
    kStridedBytes,
    kExponents,
    kSharedExponent,  // one for all lanes
    kStrings,         // a number of `length` bytes for each lane
    kSymbols,
    kSmall,
    kMask,
    kSize,  // a length, a count or a stride
  };

  Kind kind;
  std::string_view name;
  bool is_written = false;

  // The fp_t behind it, or behind each element of a batch; 0 where it is no array of limbs.
  int numbers(int degree) const;
};

// The operands of one call in one lane. In memory the elements lie in a row, so the pairs of a sum of
// products are (a, b) and (b, c), a batch is (a, b, c), a wide number is made of those of a and b, a string
// is the little-endian bytes of a and b, and a shorter operand is the start of b.
struct Inputs {
  static constexpr int kBatchSize = 3;

  Element a, b, c;  // from Fp12 on, c lies in the cyclotomic subgroup
  std::uint32_t small = 0;
  bool mask = false;
  Integer exponent, shared_exponent;
};

struct Outputs {
  Element numbers;  // of the elements that are written, in order
  int answer = 0;   // the mask's bit, or the symbol
};

struct ApiFunction {
  std::string_view name;  // in C, after "fp2_"
  const Binding*& (*binding)(Functions&);
  std::vector<Operand> operands;
  // By FLINT. Null for the functions on bytes.
  Outputs (*expected)(const Reference&, const Inputs&, const codegen::Layout&) = nullptr;
  std::string_view note;     // in the header of the lowest field that has it
  std::string_view heading;  // the same, above it; it opens a group
  int lowest = 1;            // the degrees of the fields that have it
  int highest = 24;
  bool returns_mask = false;
  bool is_slow = false;         // it costs an exponentiation
  bool is_cyclotomic = false;   // its operand a is Inputs::c
  bool needs_tower = false;     // even in Fp2
  bool is_convenience = false;  // as in conveniences.hpp

  bool is_in(int degree, bool has_tower) const {
    return lowest <= degree && degree <= highest && (has_tower || !needs_tower);
  }
  // The index of the element at which an operand in limbs starts: 0 to 2 for the inputs, and 3 for a result.
  int slot_of(const Operand& operand) const;
  // As a library called fp has it, "fp2_mul_small"; and as `bench --op` does, "fp2-mul-small".
  std::string symbol(int degree) const;
  std::string operation(int degree) const;
};

std::span<const ApiFunction> api();

// "fp12", or "fp" for degree 1, with the library's name.
std::string field_name(const Plan& plan, int degree);
// The C type to which the operand points, or that it has.
std::string type_of(const Plan& plan, const Operand& operand, int degree);
// What stands before the type of a function in the header.
std::string_view linkage_of(const Plan& plan);
// The prototypes of one field. With `of_tower`, those that a tower adds to it.
std::string declarations_text(const Plan& plan, int degree, bool of_tower);

}  // namespace zeroword::field
