// How a library's symbols meet the rest of a program: their names, their visibility, and MemorySanitizer.
#pragma once

#include <string>

#include "host/codegen/library/plan.hpp"

namespace zeroword::field {

// Whether FLINT, GMP or MPFR has functions of this library's names. Its symbols then begin with zeroword_.
bool has_prefixed_symbols(const std::string& name);

// For the header: the macros that give each C name its symbol. Empty where the two are equal.
std::string link_names_text(const Plan& plan, const std::string& header, const std::string& kernels);

// For the end of NAME.c: what only a C compiler can do for kernels in assembler.
std::string kernel_linkage_text(const Plan& plan, const std::string& header, const std::string& kernels);

}  // namespace zeroword::field
