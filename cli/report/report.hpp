// The page of --report: one HTML file that needs no network and no script.
#pragma once

#include <string>
#include <vector>

#include "cli/report/findings.hpp"
#include "host/bench/machine.hpp"

namespace zeroword::cli {

struct Report {
  Machine machine;
  std::string date;
  std::vector<MeasuredPrime> primes;  // in the order of their ranks
};

std::string report_html(const Report& report);

}  // namespace zeroword::cli
