// A field's library for one more target, in a package that is built on machines of several kinds.
#pragma once

#include "host/codegen/package/generate.hpp"

namespace zeroword::package {

// With the request's prime, name and formulas, and the likeliest radix and algorithms. Nothing is measured,
// so every machine writes the same files. It is proved and checked as generate() does it, and throws
// likewise.
Library companion_library(const Request& request, std::string_view target);

}  // namespace zeroword::package
