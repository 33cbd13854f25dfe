// The values that a flag or an operand may take, where they can be listed.
#pragma once

#include "cli/completion/candidates.hpp"

namespace zeroword::cli {

std::vector<Completion> flag_values(const Option& option);
// By what the help calls it: "PRIME", "FILE".
std::vector<Completion> operand_values(std::string_view name);

}  // namespace zeroword::cli
