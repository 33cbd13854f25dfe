#include "cli/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/ranking.hpp"
#include "host/bench/estimate/cores.hpp"
#include "server/rpc/convert.hpp"

namespace zeroword::cli {
namespace {

std::string estimate_heading(const std::string& op, const std::string& core, field::Goal goal) {
  return printable(
      fmt::format("{} on {}, estimated by llvm-mca {}", op, core_label(core), field::goal_scope(goal)));
}

Row estimated_kernel_row(const v1::RankedMeasurement& kernel) {
  const Row row = kernel_row(kernel, Format::kTable, Figures::kEstimates);
  if (!kernel.measurement().workload().empty())
    return select(
        row, {"rank", "target", "algorithm", "radix", "instructions", "cycles", "latency_cycles", "counts"});
  return select(row, {"rank", "target", "algorithm", "radix", "multiplications", "instructions", "cycles",
                      "latency_cycles"});
}

Row estimated_prime_row(const v1::RankedPrime& prime) {
  const v1::Measurement& best = prime.fastest();
  Row row{{"rank", rank_mark(prime)},
          {"cycles", {rpc::measurement_of(best).figure(), 1}},
          {"instructions", {best.instructions(), 0}}};
  if (best.workload().empty()) row.push_back({"mults", best.multiplications()});
  if (best.op() == "reduce")
    row.push_back(
        {"generic", prime.has_generic() ? Cell(rpc::measurement_of(prime.generic()).figure(), 1) : Cell()});
  row.push_back({"on", fmt::format("{}/{}", best.target(), best.radix())});
  row.push_back({"algorithm", best.algorithm()});
  row.push_back({"expression", best.expression()});
  return row;
}

void print_estimates_of(const MeasuredPrime& prime, const BenchResults& results) {
  const std::string p = prime.p.hex();
  for (std::size_t i = 0; i < prime.rows.size(); ++i) {
    const Measurement& row = prime.rows[i];
    if (i > 0 && row.op == prime.rows[i - 1].op) continue;
    print("\n" + estimate_heading(row.op, row.core, field::Goal::kNone) +
          (row.goal == field::Goal::kNone ? "" : fmt::format("; ranked by {}", field::goal_name(row.goal))) +
          "\n");
    std::vector<Row> lines;
    for (const v1::RankedMeasurement& kernel : results.estimates) {
      const v1::Measurement& own = kernel.measurement();
      if (own.p() == p && own.op() == row.op && own.core() == row.core)
        lines.push_back(estimated_kernel_row(kernel));
    }
    Table table(Format::kTable, lines.at(0));
    for (const Row& line : lines) table.add(line);
    table.finish();
    const std::string verdict = row.op == "reduce" ? zero_word_verdict(prime) : "";
    if (!verdict.empty()) print(printable(verdict) + "\n");
  }
}

}  // namespace

void print_estimated_kernels(const BenchResults& results) {
  const char* separator = results.kernels.empty() ? "" : "\n";
  for (const CoreReport& core : results.report.cores) {
    for (const MeasuredPrime& prime : core.primes) {
      print(fmt::format("{}{}\n", std::exchange(separator, "\n"), printable(prime.expression)));
      print_estimates_of(prime, results);
    }
  }
}

void print_estimated_ranking(const BenchResults& results, const Sink& sink) {
  for (std::span<const v1::RankedPrime> rest = results.estimated_ranking; !rest.empty();) {
    const v1::Measurement& first = rest.front().fastest();
    const auto end = std::ranges::find_if(rest, [&](const v1::RankedPrime& prime) {
      return prime.fastest().op() != first.op() || prime.fastest().core() != first.core();
    });
    sink("\nRanking by cycles: " +
         estimate_heading(first.op(), first.core(), field::find_goal(first.goal())) + "\n");
    Table table(Format::kTable, estimated_prime_row(rest.front()), sink);
    for (const v1::RankedPrime& prime : std::span(rest.begin(), end)) table.add(estimated_prime_row(prime));
    table.finish();
    rest = {end, rest.end()};
  }
}

}  // namespace zeroword::cli
