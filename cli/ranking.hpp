// Prints the results of a benchmark.
#pragma once

#include "cli/measure.hpp"
#include "cli/output/table.hpp"

namespace zeroword::cli {

// What the rows of one document hold. They all have the same fields.
enum class Figures { kTimes, kEstimates, kBoth };
Row kernel_row(const v1::RankedMeasurement& kernel, Format format, Figures figures = Figures::kTimes);

// Every measurement and estimate: one document, or in the format `table` a table for each prime and
// operation.
void print_kernels(const BenchResults& results, Format format);

// The notes of all rows, each once, on stderr.
void tell_notes(std::span<const BenchResults> machines);

enum class Rankings { kForEachOperation, kByTheFirstOperation };
// The primes, fastest first: a result in the format `table`, and beside any other a summary on stderr.
void print_ranking(const BenchResults& results, Format format, Rankings rankings);

}  // namespace zeroword::cli
