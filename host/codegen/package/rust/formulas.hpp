// Formulas as a crate's functions.
#pragma once

#include "host/codegen/formula/compile.hpp"

namespace zeroword::package::rust {

// Throws InputError for a function whose name Rust cannot spell.
void require_function_names(std::span<const formula::Formula> formulas);

// The public functions, for formulas.rs.
std::string public_functions(const field::Plan& plan, std::span<const formula::Routine> routines);

// What they call, for calls.rs. Where a routine is fused, so is its function wherever the kernels run.
struct CallsText {
  std::string prototypes, functions;
};
CallsText calls_text(const field::Plan& plan, std::span<const formula::Routine> routines);

}  // namespace zeroword::package::rust
