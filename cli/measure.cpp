#include "cli/measure.hpp"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <map>

#include "cli/output/human.hpp"
#include "cli/output/progress.hpp"
#include "cli/output/terminal.hpp"
#include "host/base/errors.hpp"

namespace zeroword::cli {
namespace {

Status bench_status(const v1::BenchProgress& progress, std::chrono::duration<double> elapsed) {
  Status status{static_cast<double>(progress.primes_done()) / static_cast<double>(progress.primes_total())};
  if (status.fraction > 0) status.seconds_left = elapsed.count() * (1 / *status.fraction - 1);
  status.details = {fmt::format("{} of {} measured", grouped(progress.primes_done()),
                                counted(progress.primes_total(), "prime"))};
  return status;
}

void tell_duration(const Client& client, const v1::RunBenchmarkRequest& request, std::uint64_t primes,
                   double seconds) {
  tell(fmt::format("Measuring {} will take about {} more (an estimate).", counted(primes, "prime"),
                   duration(seconds)));
  if (!request.has_job() || request.has_limit()) return;
  const std::string fewer = fmt::format("bench --job {} --limit 50", request.job());
  tell(fmt::format("For the 50 of the lowest cost alone, press Ctrl-C and run `{}`.",
                   client.command_line(fewer)));
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M UTC", gmtime_r(&now, &parts));
  return text.data();
}

MeasuredPrime measured_prime(const v1::Prime& message) {
  MeasuredPrime prime{Integer::from_text(message.p()), message.expression(), message.sign(), message.word()};
  if (!message.smoothness().empty()) prime.smoothness = Integer::from_text(message.smoothness());
  if (!message.cost().empty()) prime.cost = Integer::from_text(message.cost());
  return prime;
}

// In the order of the first operation's ranking.
std::vector<MeasuredPrime> by_prime(const BenchResults& results,
                                    std::map<std::string, MeasuredPrime> subjects) {
  for (const v1::RankedMeasurement& kernel : results.kernels) {
    const v1::Measurement& row = kernel.measurement();
    MeasuredPrime& prime = subjects[row.p()];
    prime.rows.push_back({prime.p, row.expression(), row.op(), row.target(), row.algorithm(), row.ns(),
                          row.ns_low(), row.ns_high(), row.baseline_ns(), row.radix(), row.multiplications(),
                          row.machine(), row.estimated()});
  }
  std::vector<MeasuredPrime> primes;
  for (const v1::RankedPrime& ranked : results.ranking) {
    auto subject = subjects.extract(ranked.fastest().p());
    if (!subject) continue;
    const bool is_ranked = ranked.fastest().op() == results.ranking.front().fastest().op();
    subject.mapped().rank = is_ranked ? rank_mark(ranked) : "-";
    primes.push_back(std::move(subject.mapped()));
  }
  return primes;
}

}  // namespace

BenchResults measure(Client& client, const v1::RunBenchmarkRequest& request) {
  constexpr double kLongSeconds = 45;
  BenchResults results;
  std::map<std::string, MeasuredPrime> subjects;
  Progress progress;
  bool has_told_duration = false;
  auto start = std::chrono::steady_clock::now();
  const auto show = [&](const v1::BenchProgress& done) {
    const auto now = std::chrono::steady_clock::now();
    if (done.primes_done() == 0) start = now;
    const Status status = bench_status(done, now - start);
    if (!has_told_duration && status.seconds_left > kLongSeconds) {
      progress.clear();
      tell_duration(client, request, done.primes_total(), *status.seconds_left);
      has_told_duration = true;
    }
    progress.show(status);
  };
  try {
    client.stream(&v1::Bench::Stub::RunBenchmark, request, [&](const v1::BenchEvent& event) {
      if (event.has_progress()) show(event.progress());
      if (event.has_measurement()) results.kernels.push_back(event.measurement());
      if (event.has_prime()) results.ranking.push_back(event.prime());
      if (event.has_subject()) subjects[event.subject().p()] = measured_prime(event.subject());
      if (event.has_machine()) {
        const v1::BenchMachine& machine = event.machine();
        results.report.machine = {machine.name(), machine.cpu(), machine.flags(), machine.compiler()};
      }
    });
  } catch (const Interrupted&) {
    progress.clear();
    tell(request.no_store()
             ? "Interrupted."
             : "Interrupted. The measurements so far are stored; the same command measures again.");
    throw;
  }
  results.report.date = utc_now();
  results.report.primes = by_prime(results, std::move(subjects));
  return results;
}

}  // namespace zeroword::cli
