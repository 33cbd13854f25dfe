// The expected results of a crate's own tests, by FLINT.
#pragma once

#include "host/codegen/formula/compile.hpp"
#include "host/codegen/library/templates.hpp"

namespace zeroword::package::rust {

// The values of vectors.rs. The same layout gives the same ones.
field::Values vector_values(const codegen::Layout& layout, std::span<const formula::Routine> routines);

}  // namespace zeroword::package::rust
