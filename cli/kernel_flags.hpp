// --goal, --formula and --nonresidue, which several commands take.
#pragma once

#include "cli/options.hpp"
#include "zeroword/v1/records.pb.h"

namespace zeroword::cli {

// All throw InputError. The first is empty for none, and the last 0.
std::string goal_of(const Arguments& arguments);
v1::FormulaFile formula_of(const Arguments& arguments);
int nonresidue_of(const Arguments& arguments);

}  // namespace zeroword::cli
