#include "cli/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/estimates.hpp"
#include "cli/rows.hpp"
#include "server/rpc/convert.hpp"

namespace zeroword::cli {
namespace {

using PrimeAndOperation = std::pair<std::string, std::string>;

double figure_of(const v1::Measurement& message) { return rpc::measurement_of(message).figure(); }

void print_kernels_by_prime(const BenchResults& results) {
  std::map<PrimeAndOperation, std::vector<const v1::RankedMeasurement*>> kernels;
  for (const v1::RankedMeasurement& kernel : results.kernels) {
    kernels[{kernel.measurement().p(), kernel.measurement().op()}].push_back(&kernel);
  }
  for (const MeasuredPrime& prime : results.report.primes) {
    print(fmt::format("{}{}\n", &prime == results.report.primes.data() ? "" : "\n",
                      printable(prime.expression)));
    for (std::size_t i = 0; i < prime.rows.size(); ++i) {
      const Measurement& row = prime.rows[i];
      if (i > 0 && row.op == prime.rows[i - 1].op) continue;
      print(fmt::format(
          "\n{} on {}, in ns for one element{}{}\n", printable(row.op), printable(row.machine),
          row.workload.empty() ? fmt::format("; GMP takes {:.1f}", row.baseline_ns) : "",
          row.goal == field::Goal::kNone ? "" : fmt::format("; ranked by {}", field::goal_name(row.goal))));
      const std::vector<const v1::RankedMeasurement*>& own = kernels.at({prime.p.hex(), row.op});
      Table table(Format::kTable, kernel_row(*own.front(), Format::kTable));
      for (const auto* kernel : own) table.add(kernel_row(*kernel, Format::kTable));
      table.finish();
      const std::string verdict = row.op == "reduce" ? zero_word_verdict(prime) : "";
      if (!verdict.empty()) print(printable(verdict) + "\n");
    }
  }
}

// `others` are the fastest times of further operations.
Row ranking_row(const v1::RankedPrime& prime, bool by_simd32, bool has_generic, const Row& others) {
  const Measurement ranked = rpc::measurement_of(by_simd32 ? prime.simd32() : prime.fastest());
  const bool is_kernel = ranked.workload.empty();
  Row row{{"rank", rank_mark(prime)}};
  row.push_back({by_simd32 ? "simd32" : "fastest", {ranked.figure(), 1}});
  row.push_back({"+-", {std::max(ranked.high() - ranked.figure(), ranked.figure() - ranked.low()), 2}});
  if (is_kernel) row.push_back({"mults", ranked.multiplications});
  if (has_generic)
    row.push_back({"generic", prime.has_generic() ? Cell(figure_of(prime.generic()), 1) : Cell()});
  if (by_simd32) row.push_back({"fastest", {figure_of(prime.fastest()), 1}});
  row.push_back({"on", fmt::format("{}/{}", prime.fastest().target(), prime.fastest().radix())});
  if (is_kernel) row.push_back({"GMP", {prime.fastest().baseline_ns(), 1}});
  if (!is_kernel) row.push_back({"algorithm", ranked.algorithm});
  row.insert(row.end(), others.begin(), others.end());
  row.push_back({"expression", prime.fastest().expression()});
  return row;
}

void print_one_ranking(std::span<const v1::RankedPrime> primes, std::span<const v1::RankedPrime> beside,
                       const Sink& sink) {
  std::vector<std::string> other_ops;
  std::map<PrimeAndOperation, double> times;
  for (const v1::RankedPrime& other : beside) {
    if (other_ops.empty() || other_ops.back() != other.fastest().op())
      other_ops.push_back(other.fastest().op());
    times[{other.fastest().p(), other.fastest().op()}] = figure_of(other.fastest());
  }
  const v1::Measurement& first = primes.front().fastest();
  const bool is_reduce = first.op() == "reduce";
  const bool by_simd32 = is_reduce && std::all_of(primes.begin(), primes.end(),
                                                  [](const auto& prime) { return prime.has_simd32(); });
  const auto row_of = [&](const v1::RankedPrime& prime) {
    Row others;
    for (const std::string& op : other_ops) {
      const auto time = times.find({prime.fastest().p(), op});
      others.push_back({op, time == times.end() ? Cell() : Cell(time->second, 1)});
    }
    return ranking_row(prime, by_simd32, is_reduce, others);
  };
  sink(fmt::format("\nRanking by {}: {} on {}, in ns {}\n", by_simd32 ? "simd32" : "fastest",
                   printable(first.op()), printable(first.machine()),
                   field::goal_scope(field::find_goal(first.goal()))));
  Table table(Format::kTable, row_of(primes.front()), sink);
  for (const v1::RankedPrime& prime : primes) table.add(row_of(prime));
  table.finish();
  if (by_simd32) tell("simd32: the best SIMD kernel in radix 2^32, where a 32-bit zero word pays");
  if (is_reduce) tell("generic: the reduction for any modulus, on the same target");
  if (!other_ops.empty()) tell("After GMP: the fastest kernel of each other operation");
}

}  // namespace

Row kernel_row(const v1::RankedMeasurement& kernel, Format format, Figures figures) {
  Row row = measurement_row(kernel.measurement(), figures != Figures::kTimes);
  row.push_back({"rank", is_for_people(format) ? Cell(rank_mark(kernel)) : Cell(kernel.rank())});
  row.push_back({"tied", kernel.tied()});
  if (format == Format::kTable && figures == Figures::kTimes) {
    if (!kernel.measurement().workload().empty()) {
      return select(
          row, {"rank", "target", "algorithm", "radix", "ns", "ns_low", "ns_high", "latency_ns", "counts"});
    }
    return select(row, {"rank", "target", "algorithm", "radix", "multiplications", "ns", "ns_low", "ns_high",
                        "latency_ns", "throughput_ns"});
  }
  if (format == Format::kLatex) {
    std::vector<std::string> names{"rank",  "expression",     "op", "target", "algorithm",
                                   "radix", "multiplications"};
    if (figures != Figures::kEstimates)
      names.insert(names.end(), {"ns", "latency_ns", "throughput_ns", "baseline_ns"});
    if (figures != Figures::kTimes)
      names.insert(names.end(), {"instructions", "cycles", "latency_cycles", "core", "estimated"});
    return select(row, names);
  }
  return row;
}

void print_kernels(const BenchResults& results, Format format) {
  if (format == Format::kTable) {
    print_kernels_by_prime(results);
    return print_estimated_kernels(results);
  }
  const Figures figures = results.estimates.empty() ? Figures::kTimes
                          : results.kernels.empty() ? Figures::kEstimates
                                                    : Figures::kBoth;
  Table table(format, kernel_row({}, format, figures));
  for (const v1::RankedMeasurement& kernel : results.kernels) table.add(kernel_row(kernel, format, figures));
  for (const v1::RankedMeasurement& kernel : results.estimates)
    table.add(kernel_row(kernel, format, figures));
  table.finish();
}

void tell_notes(std::span<const BenchResults> machines) {
  std::set<std::string> told;
  for (const BenchResults& results : machines) {
    for (const auto* rows : {&results.kernels, &results.estimates}) {
      for (const v1::RankedMeasurement& ranked : *rows) {
        const v1::Measurement& row = ranked.measurement();
        const std::string note =
            fmt::format("note: {}: {}", row.workload().empty() ? row.target() : row.workload(), row.note());
        if (!row.note().empty() && told.insert(note).second) tell(printable(note));
      }
    }
  }
}

void print_ranking(const BenchResults& results, Format format, Rankings rankings) {
  if (results.ranking.empty() && results.estimated_ranking.empty())
    return tell("There are no primes to measure.");
  const Sink summary = [](std::string_view line) { tell(line.substr(0, line.size() - 1)); };
  const Sink sink = format == Format::kTable ? Sink(print) : summary;
  for (std::span<const v1::RankedPrime> rest = results.ranking; !rest.empty();) {
    const std::string& op = rest.front().fastest().op();
    const auto end =
        std::find_if(rest.begin(), rest.end(), [&](const auto& p) { return p.fastest().op() != op; });
    const auto beside_end = rankings == Rankings::kByTheFirstOperation ? rest.end() : end;
    print_one_ranking({rest.begin(), end}, {end, beside_end}, sink);
    rest = {beside_end, rest.end()};
  }
  print_estimated_ranking(results, sink);
  tell("on: the target and radix of the fastest kernel;  =: a tie");
}

}  // namespace zeroword::cli
