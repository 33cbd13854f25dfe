#include <algorithm>
#include <map>
#include <tuple>

#include "host/bench/benchmark.hpp"

namespace zeroword {

std::vector<RankedMeasurement> rank_measurements(std::vector<Measurement> rows) {
  std::map<std::string, std::size_t> order;
  for (const Measurement& row : rows) order.try_emplace(row.op, order.size());
  std::sort(rows.begin(), rows.end(), [&](const Measurement& a, const Measurement& b) {
    return std::tie(order.at(a.op), a.ns, a.p, a.target, a.radix, a.algorithm) <
           std::tie(order.at(b.op), b.ns, b.p, b.target, b.radix, b.algorithm);
  });
  std::vector<RankedMeasurement> ranked;
  ranked.reserve(rows.size());
  std::size_t first_of_op = 0;
  std::size_t leader = 0;  // the fastest row of the current tie
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].op != rows[first_of_op].op) first_of_op = leader = i;
    if (rows[i].ns_low > rows[leader].ns_high) leader = i;
    ranked.push_back({rows[i], static_cast<int>(leader - first_of_op + 1)});
  }
  return ranked;
}

}  // namespace zeroword
