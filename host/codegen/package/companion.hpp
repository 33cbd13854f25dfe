// A field's library for one more target, in a package that is built on machines of several kinds.
#pragma once

#include "host/codegen/package/generate.hpp"
#include "host/codegen/package/proved.hpp"

namespace zeroword::package {

// proved_library(), with the request's formulas as those routines.
ProvedLibrary proved_with_formulas(field::Plan& plan, std::span<const std::string> words,
                                   const Request& request, std::span<const formula::Routine> routines);

// With the request's prime, name and formulas, and the likeliest radix and algorithms. Nothing is measured,
// so every machine writes the same files. It is proved and checked as generate() does it, and throws
// likewise.
ProvedLibrary companion_library(const Request& request, std::string_view target);

}  // namespace zeroword::package
