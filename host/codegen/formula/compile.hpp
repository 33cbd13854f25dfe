// Formulas as C functions of a field's library.
#pragma once

#include "host/codegen/formula/calls.hpp"
#include "host/codegen/library/part.hpp"
#include "host/codegen/library/plan.hpp"

namespace zeroword::formula {

struct Routine {
  Formula formula;
  Method method = Method::kFused;
  // Its function, as a library called fp would name it.
  std::string symbol = "fp_" + formula.name;
  bool is_static = false;
};

// Where it is false, fusing gives plain calls: the target's kernels are not written in steps, or p is
// so large that unrolled ones would outgrow every cache.
bool can_fuse(const field::Plan& plan);

// Whether the target has an element in each of several lanes. Where it is false, kPacked gives plain calls.
bool can_pack(const field::Plan& plan);

// The methods that --algorithm names.
const std::map<std::string, Method, std::less<>>& named_methods();
// Plain for any other algorithm, such as auto.
Method method_of(std::string_view algorithm);

// Without measuring: fused where the limbs have room for sums.
Method likeliest_method(const field::Plan& plan);
// The same method for all, each under the symbol `prefix` + its name.
std::vector<Routine> routines_of(std::span<const Formula> formulas, Method method, std::string_view prefix);

struct Compiled {
  field::Part part;  // with `functions`, `kernels`, and the `counters` of the calls that each routine makes
  std::vector<CallList> lists;  // of each routine, for a printer of another language
  // Bounds on the stack: the fp_t of any routine, and the bytes of any kernel that is not the library's own.
  int stack_numbers = 0;
  int kernel_stack_bytes = 0;
};

// The routines share their kernels and other symbols, which begin with NAME_GROUP_. So a library has each
// group once. Throws InputError where a function would take too much stack.
Compiled compile(const field::Plan& plan, std::string_view group, std::span<const Routine> routines);

// The routine's function in this library, and the same with its parameters: "void NAME(...)".
std::string symbol_in(const field::Plan& plan, const Routine& routine);
std::string function_head(const field::Plan& plan, const Routine& routine);
// The C type to which the parameter points.
std::string type_in(const field::Plan& plan, const Parameter& parameter);

}  // namespace zeroword::formula
