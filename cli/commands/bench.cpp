// zeroword bench
#include "cli/baseline_table.hpp"
#include "cli/bench_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/fleet_table.hpp"
#include "cli/ranking.hpp"
#include "cli/report_file.hpp"
#include "cli/signals.hpp"
#include "host/base/errors.hpp"
#include "host/primality/verify.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::cli {
namespace {

constexpr std::size_t kMostPrimesInDetail = 8;

v1::RunBenchmarkRequest bench_request(const Arguments& arguments) {
  v1::RunBenchmarkRequest request = bench_request_of(arguments);
  if (arguments.has("job") && !arguments.operands.empty())
    throw InputError("name either the primes to measure or a --job; --baseline adds one to a job's");
  if (arguments.has("baseline")) request.add_primes(rpc::utf8(arguments.text("baseline")));
  for (const std::string& prime : arguments.operands) request.add_primes(rpc::utf8(prime));
  if (const auto job = arguments.number("job", kJobIds)) request.set_job(*job);
  for (const std::string& algorithm : arguments.names("algorithm"))
    request.add_algorithms(rpc::utf8(algorithm));
  for (const std::string& radix : arguments.names("radix")) {
    request.add_radices(Arguments{{{"radix", radix}}}.number("radix", {2, 64}).value_or(0));
  }
  if (const auto limit = arguments.number("limit", kJobIds)) request.set_limit(*limit);
  return request;
}

int show_fleet(const FleetResults& results, Format format, const ReportFile& report) {
  std::vector<Report> machines;
  machines.reserve(results.machines.size());
  for (const BenchResults& machine : results.machines) machines.push_back(machine.report);
  if (!machines.empty()) report.write(machines, results.omissions);
  const bool is_detailed = machines.empty() || machines.front().primes.size() <= kMostPrimesInDetail;
  print_comparison(results.machines, machines, format, is_detailed);
  tell_notes(results.machines);
  tell_verdicts(machines);
  if (machines.empty() && results.is_complete) tell("There are no primes to measure.");
  return results.is_complete ? 0 : 1;
}

// The baseline, then the operands.
std::vector<Integer> compared_primes(const Arguments& arguments) {
  std::vector<Integer> primes;
  try {
    primes.push_back(read_probable_prime(arguments.text("baseline")).value);
  } catch (const InputError& error) {
    throw InputError(std::string("--baseline: ") + error.what());
  }
  for (const std::string& text : arguments.operands) primes.push_back(read_probable_prime(text).value);
  if (!arguments.has("job") && std::ranges::count(primes, primes.front()) == std::ssize(primes))
    throw InputError("--baseline needs another prime, or a --job, to compare with it");
  return primes;
}

int run_bench(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const v1::RunBenchmarkRequest request = bench_request(arguments);
  const TimeLimit limit{arguments.seconds("timeout")};
  const auto compared = arguments.has("baseline") ? compared_primes(arguments) : std::vector<Integer>();
  const ReportFile report(arguments);

  const GracefulStop stop;
  if (arguments.text("server").find(',') != std::string::npos) {
    if (arguments.has("core"))
      throw InputError("--core: estimates do not depend on the machine; name one --server");
    if (!compared.empty()) throw InputError("--baseline compares primes on one machine; name one --server");
    return show_fleet(measure_on_fleet(arguments, request, limit, stop.token()), format, report);
  }
  Client client(arguments, stop.token());
  const BenchResults results = measure(client, request, limit);
  // First, so that a reader who stops early, such as `head`, does not cost the page.
  report.write(results.report);
  if (!compared.empty()) {
    print_against_baseline(results.report, compared.front(), compared, format);
    tell_notes({&results, 1});
    return 0;
  }
  // Algorithms of one prime can be compared only by their rows.
  const bool compares_algorithms = arguments.has("algorithm") && results.report.prime_count() == 1;
  print_benchmark(results, format, arguments.has("kernels") || compares_algorithms);
  return 0;
}

}  // namespace

Command bench_command() {
  Command command{
      .name = "bench",
      .summary = "Rank primes by their kernels, or by whole computations",
      .operands = {"[PRIME...]", 0, std::numeric_limits<std::size_t>::max()},
      .options = {{"job", "ID", "measure the primes that this search found"},
                  {"limit", "N", "with --job: only the N of the lowest cost"},
                  {"baseline", "PRIME", "measure this prime too, and print the others' speed against it"},
                  {"radix", "LIST", "bits in a limb (the fastest, and the search's word)"},
                  {"algorithm", "LIST",
                   "names, all, or auto for the fastest (those that can be the fastest)"},
                  {"timeout", "SECONDS", "give up after this long, with exit status 1"},
                  {"no-store", "", "keep no measurement"}},
      .notes = R"(Ranks the primes by the workload, formula, mix or operations named, or else by
fp2-mul in the code that gen writes, and says which to take.
Operations: reduce mul sqr sop add sub neg half mul-small canonical inv sqrt pow
legendre, and most of them as fp2-mul and so on. `zeroword doctor` lists the
targets, and `--algorithm all` measures every algorithm that fits.
Workloads: ladder sidh sike csidh isogeny-chain theta-chain sqisign-verify
tower pairing.
ns is for one element, in a chain of dependent calls; latency_ns is for one such
call, and throughput_ns for one element in independent calls. Kernels whose
intervals overlap share a rank.
A target of another architecture is estimated, never timed: for --core, or
else cortex-a9, cortex-a72 or (sve) neoverse-v1.
Repeat --server to compare machines; the first has the job and stores for all.

Examples:
  zeroword bench p751 '2^384*3^154*5^5*7^22*11^6*17^3*29^3*37^2*43-1'
  zeroword bench p434 --op fp2-mul --target x64 --algorithm all
  zeroword bench p751 --target armv7,portable --core cortex-a9 --op mul
  zeroword bench 2^255-19 --workload ladder --goal latency
  zeroword bench bf765 free64-759 --baseline p751 --op mul --workload sidh
  zeroword bench p434 '3*2^324-1' --formula theta
  zeroword bench p434 p503 --mix fp2-mul=28255,fp2-sqr=20284 --target x64
  zeroword bench --job 1 --report primes.html
  zeroword bench p751 --server 127.0.0.1:50051 --server 127.0.0.1:50052)",
      .run = run_bench,
      .takes_several = {"server"}};
  const std::vector<Option> shared = bench_options();
  command.options.insert(command.options.begin() + 2, shared.begin(), shared.end());
  return command;
}

}  // namespace zeroword::cli
