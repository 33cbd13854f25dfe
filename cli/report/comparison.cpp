#include "cli/report/comparison.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace zeroword::cli {
namespace {

void add_line(ComparedPrime& prime, const std::string& op, std::string_view target) {
  ComparedLine& line = prime.lines.emplace_back(ComparedLine{op, std::string(target)});
  for (const MeasuredPrime* measured : prime.on) {
    const Measure measure{op, false, target == kFastestLine || target == "GMP" ? "" : line.target};
    const Measurement* row = measured != nullptr ? measure.of(*measured) : nullptr;
    std::optional<double>& ns = line.ns.emplace_back();
    if (row != nullptr) ns = target == "GMP" ? row->baseline_ns : row->figure();
  }
}

void add_lines(ComparedPrime& prime) {
  std::vector<std::string> ops;
  std::map<std::string, std::set<std::string>> targets;
  std::set<std::string> with_baseline;
  for (const MeasuredPrime* measured : prime.on) {
    if (measured == nullptr) continue;
    for (const Measurement& row : measured->rows) {
      if (!targets.contains(row.op)) ops.push_back(row.op);
      targets[row.op].insert(row.target);
      if (row.workload.empty()) with_baseline.insert(row.op);
    }
  }
  for (const std::string& op : ops) {
    add_line(prime, op, kFastestLine);
    for (const std::string& target : targets[op]) add_line(prime, op, target);
    if (with_baseline.contains(op)) add_line(prime, op, "GMP");
  }
}

}  // namespace

std::optional<double> ComparedLine::ratio(std::size_t machine) const {
  const std::optional<double> own = ns[machine];
  const std::optional<double> reference = ns.front();
  return own && reference && *reference > 0 ? std::optional(*own / *reference) : std::nullopt;
}

const MeasuredPrime& ComparedPrime::first() const {
  return **std::ranges::find_if(on, [](const MeasuredPrime* measured) { return measured != nullptr; });
}

std::vector<ComparedPrime> compare(std::span<const Report> machines) {
  std::vector<ComparedPrime> primes;
  std::map<Integer, std::size_t> places;
  for (std::size_t machine = 0; machine < machines.size(); ++machine) {
    for (const MeasuredPrime& prime : machines[machine].primes) {
      const auto [place, is_new] = places.try_emplace(prime.p, primes.size());
      if (is_new) primes.emplace_back().on.resize(machines.size());
      primes[place->second].on[machine] = &prime;
    }
  }
  for (ComparedPrime& prime : primes) add_lines(prime);
  return primes;
}

}  // namespace zeroword::cli
