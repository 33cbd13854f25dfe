#pragma once

#include <string>
#include <string_view>

#include "cli/options.hpp"

namespace zeroword::cli {

// The help of every command, as roff for `man`.
std::string man_page(const Command& program, std::string_view version);

}  // namespace zeroword::cli
