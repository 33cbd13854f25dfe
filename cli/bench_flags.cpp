#include "cli/bench_flags.hpp"

#include "cli/kernel_flags.hpp"
#include "host/base/errors.hpp"
#include "host/bench/device_bench.hpp"
#include "host/bench/plan.hpp"
#include "host/codegen/formula/parser.hpp"
#include "host/protocols/mix.hpp"

namespace zeroword::cli {

std::vector<Option> bench_options() {
  return {{"workload", "LIST", "rank by whole computations, such as sidh"},
          {"length", "N", "the steps of a chain (the most that all the primes take)"},
          {"formula", "FILE", "rank by the functions of that file, or of a built-in set"},
          {"mix", "COUNTS", "rank by these operations: fp2-mul=28255,fp2-sqr=20284"},
          {"op", "LIST", "rank by each of these operations, or all (fp2-mul)"},
          {"goal", "latency|throughput", "the figure that ranks, and that tuning goes by (ns)"},
          {"target", "LIST", "rank on each of these instruction sets, or all (the target that gen takes)"},
          {"core", "NAME", "time nothing: estimate cycles on this core, with llvm-mca"},
          {"kernels", "", "print every kernel's row before the ranking"},
          {"report", "FILE.html", "also write a page with the verdict and charts"},
          {"force", "", "let --report replace a file that is neither empty nor a report"}};
}

v1::RunBenchmarkRequest bench_request_of(const Arguments& arguments) {
  v1::RunBenchmarkRequest request;
  BenchRequest known{
      .ops = arguments.names("op"), .targets = arguments.names("target"), .core = arguments.text("core")};
  chosen_operations(known.ops);
  for (const std::string& op : known.ops) request.add_ops(op);
  for (const std::string& target : known.targets) {
    if (target != "auto" && target != "all" && target != kDeviceTarget) codegen::find_target(target);
    request.add_targets(target);
  }
  if (arguments.has("core")) {
    if (known.core.empty()) throw InputError("--core needs the name of a core");
    venues_on_core(known.targets, find_core(known.core));
    request.set_core(known.core);
  }
  for (const std::string& workload : arguments.names("workload")) {
    known.workloads.push_back(&protocols::find_workload(workload));
    request.add_workloads(workload);
  }
  if (arguments.has("workload") && request.workloads().empty())
    throw InputError("--workload needs the name of a workload");
  if (const auto length = arguments.number("length", {2, 1'000'000})) {
    known.length = static_cast<int>(*length);
    validate_length(known);
    request.set_length(*known.length);
  }
  if (arguments.has("formula")) *request.mutable_formula() = formula_of(arguments);
  if (request.formula().has_text())
    formula::parse_formulas(request.formula().text(), request.formula().name());
  if (arguments.has("mix")) request.set_mix(field::counts_text(protocols::parse_mix(arguments.text("mix"))));
  request.set_goal(goal_of(arguments));
  request.set_no_store(arguments.has("no-store"));
  return request;
}

}  // namespace zeroword::cli
