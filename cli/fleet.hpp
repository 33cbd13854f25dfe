// Runs one benchmark on several servers at once. The first is the catalogue: it has the job, and it stores
// the measurements of all, so the others need no database.
#pragma once

#include "cli/measure.hpp"

namespace zeroword::cli {

struct FleetResults {
  // Of the servers that measured something, in the order given. No two machines have one name.
  std::vector<BenchResults> machines;
  std::vector<std::string> omissions;  // what is missing from them, and why
  bool is_complete = true;             // no server failed
};

// Tells of each failure, and goes on without that server. Throws where the request is bad for all, or --job
// cannot be read.
FleetResults measure_on_fleet(const Arguments& arguments, const v1::RunBenchmarkRequest& request,
                              const TimeLimit& limit, const std::stop_token& stop);

}  // namespace zeroword::cli
