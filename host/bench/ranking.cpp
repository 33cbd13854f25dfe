#include <algorithm>
#include <map>
#include <tuple>

#include "host/bench/benchmark.hpp"

namespace zeroword {

std::vector<RankedMeasurement> rank_measurements(std::vector<Measurement> rows) {
  std::map<std::string, std::size_t> order;
  for (const Measurement& row : rows) order.try_emplace(row.op, order.size());
  const auto contest = [&](const Measurement& row) { return std::tie(row.core, order.at(row.op)); };
  std::sort(rows.begin(), rows.end(), [&](const Measurement& a, const Measurement& b) {
    if (contest(a) != contest(b)) return contest(a) < contest(b);
    if (a.figure() != b.figure()) return a.figure() < b.figure();
    return std::tie(a.p, a.target, a.radix, a.algorithm) < std::tie(b.p, b.target, b.radix, b.algorithm);
  });
  std::vector<RankedMeasurement> ranked;
  ranked.reserve(rows.size());
  std::size_t first = 0;   // of the current contest
  std::size_t leader = 0;  // the fastest row of the current tie
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (contest(rows[i]) != contest(rows[first])) first = leader = i;
    if (rows[i].low() > rows[leader].high()) leader = i;
    ranked.push_back({rows[i], static_cast<int>(leader - first + 1)});
  }
  return ranked;
}

}  // namespace zeroword
