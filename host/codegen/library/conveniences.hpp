// The constants and functions of a library that only its users call. `calc` and `bench` do not compile them.
#pragma once

#include <string>

#include "host/codegen/library/plan.hpp"

namespace zeroword::field {

// Their C, which follows the rest of NAME.c. The table in api.cpp marks the functions.
std::string conveniences_text(const Plan& plan);

}  // namespace zeroword::field
