#include "cli/fleet_table.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "cli/ranking.hpp"
#include "cli/report/comparison.hpp"
#include "server/rpc/convert.hpp"

namespace zeroword::cli {
namespace {

Cell number_or_none(std::optional<double> number, int decimals) {
  return number ? Cell(*number, decimals) : Cell();
}

Row compared_row(const ComparedLine& line, const std::string& expression, std::span<const Report> machines) {
  Row row{{"op", line.op}, {"target", line.target}};
  for (std::size_t i = 0; i < machines.size(); ++i) {
    row.push_back({printable(machines[i].machine.name), number_or_none(line.ns[i], 1)});
    if (i > 0) row.push_back({"ratio", number_or_none(line.ratio(i), 2)});
  }
  row.push_back({"expression", Cell::formula(expression)});
  return row;
}

void print_side_by_side(std::span<const Report> machines, Format format, bool by_target) {
  Table table(format,
              compared_row({.ns = std::vector<std::optional<double>>(machines.size())}, "", machines));
  for (const ComparedPrime& prime : compare(machines)) {
    for (const ComparedLine& line : prime.lines) {
      if (by_target || line.target == kFastestLine)
        table.add(compared_row(line, prime.first().expression, machines));
    }
  }
  table.finish();
  for (const Report& report : machines)
    tell(printable(fmt::format("{}: server {}, {}", report.machine.name, report.server, report.machine.cpu)));
  tell(fmt::format("Times are in ns {}, of the fastest kernel.", field::goal_scope(machines.front().goal())));
  if (machines.size() > 1)
    tell("ratio: to the time on " + printable(machines.front().machine.name) + "; below 1 is faster");
}

void print_every_kernel(std::span<const BenchResults> results, Format format) {
  const auto row_of = [&](const v1::RankedMeasurement& kernel, const std::string& server,
                          std::optional<double> ratio) {
    Row row = kernel_row(kernel, format);
    row.push_back({"server", server});
    row.push_back({"ratio", number_or_none(ratio, 2)});
    return row;
  };
  std::map<std::tuple<std::string, std::string, std::string, std::string, int>, double> first_times;
  Table table(format, row_of({}, "", {}));
  for (const BenchResults& machine : results) {
    for (const v1::RankedMeasurement& kernel : machine.kernels) {
      const v1::Measurement& row = kernel.measurement();
      const double figure = rpc::measurement_of(row).figure();
      double& first = first_times[{row.p(), row.op(), row.target(), row.algorithm(), row.radix()}];
      if (&machine == results.data()) first = figure;
      table.add(
          row_of(kernel, machine.report.server, first > 0 ? std::optional(figure / first) : std::nullopt));
    }
  }
  table.finish();
}

}  // namespace

void print_comparison(std::span<const BenchResults> results, std::span<const Report> machines, Format format,
                      bool by_target) {
  if (!is_for_people(format)) return print_every_kernel(results, format);
  if (!machines.empty()) print_side_by_side(machines, format, by_target);
}

}  // namespace zeroword::cli
