// Prints the results of `bench --baseline`.
#pragma once

#include "cli/output/table.hpp"
#include "cli/report/report.hpp"

namespace zeroword::cli {

// For people, a line for each target and operation with a column for each prime; for programs, a row for each
// ratio. `order` has the primes that the user named. Throws InputError where no row has a rival.
void print_against_baseline(const Report& report, const Integer& baseline, std::span<const Integer> order,
                            Format format);

}  // namespace zeroword::cli
