// Prints the estimates of a benchmark, for people.
#pragma once

#include "cli/measure.hpp"
#include "cli/output/table.hpp"

namespace zeroword::cli {

// A table for each prime, core and operation.
void print_estimated_kernels(const BenchResults& results);
// The primes, for each core and operation: fewest cycles first.
void print_estimated_ranking(const BenchResults& results, const Sink& sink);

}  // namespace zeroword::cli
