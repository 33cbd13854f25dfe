// The same primes on several machines, lined up for both the terminal and the page.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/report/report.hpp"

namespace zeroword::cli {

inline constexpr std::string_view kFastestLine = "fastest";

// One operation, by one target's fastest kernel, by the fastest of any target, or by GMP.
struct ComparedLine {
  std::string op;
  std::string target;                     // or kFastestLine, or "GMP"
  std::vector<std::optional<double>> ns;  // on each machine

  // To the first machine.
  std::optional<double> ratio(std::size_t machine) const;
};

struct ComparedPrime {
  std::vector<const MeasuredPrime*> on;  // each machine; null where it was not measured
  std::vector<ComparedLine> lines;       // by operation: the fastest, each target, GMP

  const MeasuredPrime& first() const;
};

// In the order of the first machine's ranking. The result points into `machines`.
std::vector<ComparedPrime> compare(std::span<const Report> machines);

}  // namespace zeroword::cli
