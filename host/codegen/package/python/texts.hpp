// The files of templates/, and what the formulas add to them.
#pragma once

#include "host/codegen/formula/compile.hpp"
#include "host/codegen/library/templates.hpp"

namespace zeroword::package::python {

// As field::fill_template.
std::string filled(std::string_view file, const std::string& name, const field::Values& values);

// Throws InputError for a function or an argument whose name the package cannot give it.
void require_python_names(std::span<const formula::Formula> formulas);

// FORMULAS and TABLE for formulas.h, MOST_NUMBERS for calls.h, and FUNCTIONS for the stubs.
field::Values formula_values(const field::Plan& plan, std::span<const formula::Routine> routines);

}  // namespace zeroword::package::python
