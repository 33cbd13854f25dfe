// Prints the results of several machines as one table.
#pragma once

#include "cli/fleet.hpp"
#include "cli/output/table.hpp"

namespace zeroword::cli {

// For people, a column for each machine, and with `by_target` a line for each target. For programs, a row for
// each kernel and machine.
void print_comparison(std::span<const BenchResults> results, std::span<const Report> machines, Format format,
                      bool by_target);

}  // namespace zeroword::cli
