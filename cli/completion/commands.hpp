// zeroword completion and zeroword manual, which describe the program itself.
#pragma once

#include "cli/options.hpp"

namespace zeroword::cli {

// The tree of every command, from main.cpp.
Command program();

Command completion_command();
Command manual_command();

}  // namespace zeroword::cli
