// The parts of the page that set several machines side by side.
#pragma once

#include "cli/report/report.hpp"

namespace zeroword::cli {

// Time against size for each operation, with a colour for each machine.
std::string machine_charts(std::span<const Report> machines);
// A card for each prime. Links reach them as they do the first machine's prime_card().
std::string comparison_cards(std::span<const Report> machines);

}  // namespace zeroword::cli
