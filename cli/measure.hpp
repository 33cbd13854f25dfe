// Runs a benchmark, for `bench` and `search --bench`.
#pragma once

#include "cli/client.hpp"
#include "cli/report/report.hpp"
#include "zeroword/v1/bench.grpc.pb.h"

namespace zeroword::cli {

struct BenchResults {
  std::vector<v1::RankedMeasurement> kernels;
  std::vector<v1::RankedPrime> ranking;
  Report report;  // the same by prime
};

// Shows its progress, and says how long a long run will take.
BenchResults measure(Client& client, const v1::RunBenchmarkRequest& request);

template <class Ranked>
std::string rank_mark(const Ranked& ranked) {
  return std::to_string(ranked.rank()) + (ranked.tied() ? "=" : "");
}

}  // namespace zeroword::cli
