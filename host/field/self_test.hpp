// The self-test that a library carries, with results that FLINT computed.
#pragma once

#include <string>

#include "host/field/plan.hpp"
#include "host/field/templates.hpp"

namespace zeroword::field {

// `values` are those of the library's other templates.
std::string self_test_text(const Plan& plan, Values values);

}  // namespace zeroword::field
