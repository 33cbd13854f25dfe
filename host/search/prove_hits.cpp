#include "host/search/prove_hits.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"
#include "host/primality/prover.hpp"

namespace zeroword {
namespace {

// Enough for the screen to find batches of numbers that are alike, in a few megabytes at most.
constexpr std::size_t kScreenedTogether = 8192;
// Numbers, and words of m. So many take the sieve well under a second, and it cannot be stopped.
constexpr std::size_t kSievedTogether = 32768;

void prove_all_screened(std::span<Hit> hits, std::span<const Survivor> screened, int sign,
                        const Screen& screen, const std::stop_token& stop) {
  std::vector<std::vector<ProofStep>> steps(screened.size());
  if (sign < 0) {
    std::vector<Factors> neighbours;
    for (const auto& [hit, x] : screened) neighbours.emplace_back(hits[hit].factors).multiply(2, x);
    steps = prove_by_n_plus_one(neighbours, screen, stop);
  }
  for (std::size_t i = 0; i < screened.size(); ++i) {
    if (stop.stop_requested()) throw Interrupted();
    Hit& hit = hits[screened[i].hit];
    const int x = screened[i].x;
    if (!steps[i].empty()) {
      hit.primes.push_back(
          {x, {std::string(method_name(ProofMethod::n_plus_one)), write_certificate(steps[i])}});
    } else if (auto proof = prove_screened(hit.factors, x, sign)) {
      hit.primes.push_back({x, std::move(*proof)});
    }
  }
}

}  // namespace

void prove_hits(std::span<Hit> hits, const Spec& spec, const std::stop_token& stop) {
  while (!hits.empty()) {
    if (stop.stop_requested()) throw Interrupted();
    std::vector<const Integer*> values_of_m;
    std::vector<Survivor> survivors;
    std::size_t words = 0;
    for (const Hit& hit : hits) {
      for (const int x : spec.exponents_of(hit.m)) survivors.push_back({values_of_m.size(), x});
      values_of_m.push_back(&hit.m);
      words = std::max<std::size_t>(words, hit.m.bits() / 64 + 1);
      if (survivors.size() + words * values_of_m.size() >= kSievedTogether) break;
    }
    sieve_survivors(values_of_m, survivors, spec.sign);
    prove_survivors(hits, survivors, spec.sign, Screen::fastest(), stop);
    hits = hits.subspan(values_of_m.size());
  }
}

void prove_survivors(std::span<Hit> hits, std::span<const Survivor> survivors, int sign, const Screen& screen,
                     const std::stop_token& stop) {
  while (!survivors.empty()) {
    const auto batch = survivors.first(std::min(survivors.size(), kScreenedTogether));
    survivors = survivors.subspan(batch.size());
    std::vector<Integer> neighbours;
    neighbours.reserve(batch.size());
    for (const auto& [hit, x] : batch) neighbours.push_back(hits[hit].m << x);
    const std::vector<bool> passed = screen.passes(neighbours, sign, stop);
    std::vector<Survivor> screened;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (passed[i]) screened.push_back(batch[i]);
    }
    prove_all_screened(hits, screened, sign, screen, stop);
  }
}

double seconds_for_test(int x, int bits_of_m) {
  // Large numbers are tried at a smaller size; a test grows as about the power 2.6 of it.
  const double scale = std::max(1.0, (x + bits_of_m) / 1024.0);
  const Stopwatch watch;
  constexpr int kHitsInRound = 12, kExponentsInRound = 16;
  Spec spec;
  spec.word = 64;
  spec.bits = {2, 8192};
  int tests = 0;
  for (int round = 0; round < 4 && watch.seconds() < 0.03; ++round) {
    std::vector<Hit> hits(kHitsInRound);
    for (int i = 0; i < kHitsInRound; ++i) {
      hits[i].factors.multiply(3, static_cast<int>(bits_of_m / scale / std::log2(3)) + i % 3);
      hits[i].factors.multiply(5, i / 3);
      hits[i].m = hits[i].factors.value();
    }
    const int first = 1 + static_cast<int>(x / scale) + round * kExponentsInRound;
    spec.x = {{first, first + kExponentsInRound - 1}};
    prove_hits(hits, spec, {});
    tests += kHitsInRound * kExponentsInRound;
  }
  return watch.seconds() / tests * std::pow(scale, 2.6);
}

}  // namespace zeroword
