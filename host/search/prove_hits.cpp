#include "host/search/prove_hits.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"
#include "host/primality/trial_sieve.hpp"

namespace zeroword {
namespace {

// Enough for the screen to find batches of numbers that are alike, in a few megabytes at most.
constexpr std::size_t kScreenedTogether = 4096;

}  // namespace

void prove_hits(std::span<Hit> hits, const Spec& spec, const std::stop_token& stop) {
  std::vector<Survivor> survivors;
  for (std::size_t index = 0; index < hits.size(); ++index) {
    if (stop.stop_requested()) throw Interrupted();
    const Integer& m = hits[index].m;
    for (const int x : sieve_exponents(m, spec.exponents_of(m), spec.sign)) survivors.push_back({index, x});
    if (survivors.size() < kScreenedTogether && index + 1 < hits.size()) continue;
    prove_survivors(hits, survivors, spec.sign, Screen::fastest(), stop);
    survivors.clear();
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
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!passed[i]) continue;
      if (stop.stop_requested()) throw Interrupted();
      Hit& hit = hits[batch[i].hit];
      if (auto proof = prove_screened(hit.factors, batch[i].x, sign))
        hit.primes.push_back({batch[i].x, std::move(*proof)});
    }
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
