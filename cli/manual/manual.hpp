// The two documents that the program writes about itself, from the tree of commands and its other tables.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.hpp"

namespace zeroword::cli {

struct Definition {
  std::string_view term;  // or several, with blanks between them
  std::string_view meaning;
};

std::span<const Definition> environment_variables();
std::span<const Definition> exit_statuses();
// The program's own flags, with those that CLI11 adds.
std::vector<Option> common_flags(const Command& program);

// As roff.
std::string man_page(const Command& program);
// docs/reference.md, which is the same on every machine.
std::string reference_page(const Command& program);

}  // namespace zeroword::cli
