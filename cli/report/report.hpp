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
  std::string server;                 // where there are several
};

// Of one machine, or comparing several. `omissions` say what was asked for and is missing.
std::string report_html(std::span<const Report> machines, std::span<const std::string> omissions = {});

}  // namespace zeroword::cli
