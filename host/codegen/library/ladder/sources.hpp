// The ladder as a part of a field's library. docs/library.md describes it.
#pragma once

#include "host/codegen/formula/compile.hpp"
#include "host/codegen/library/ladder/choice.hpp"

namespace zeroword::ladder {

// Of one step of an algorithm that is not special; for a prime of RFC 7748, on its curve.
field::Counts step_counts(const field::Plan& plan, const Algorithm& algorithm);

// The same bytes for the same plan and choice, on every processor.
field::Part library_part(const field::Plan& plan, const Choice& choice);

}  // namespace zeroword::ladder
