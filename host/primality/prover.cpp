#include "host/primality/prover.hpp"

#include <algorithm>
#include <map>

#include "host/base/stop_scope.hpp"
#include "host/number/flint.hpp"
#include "host/number/small_primes.hpp"
#include "host/primality/order_criterion.hpp"

namespace zeroword {
namespace {

// For a prime, a quarter of all witnesses are promising, and over a tenth of those generate the group. Some
// primes have every prime below 2^14 as a square, though, so the bound must lie well above that.
constexpr std::uint64_t witness_bound = 1 << 17;
constexpr int most_attempts = 200;
// A witness misses the prime q once in q times, so a few more are tried than are needed.
constexpr int margin_bits = 24;
// Each level of primes above 2^64 may cost some factoring, and a long chain would pass the limits anyway.
constexpr int deepest_chain = 6;

using Steps = std::vector<ProofStep>;
Steps prove_at_depth(const Integer& n, int depth);

// The prime powers that a proof may use, with the proofs of those primes that do not fit in a word.
struct ProofBasis {
  std::vector<Integer> primes;  // the most useful first
  std::map<Integer, Integer> powers;
  std::map<Integer, Steps> proofs;
  Integer part = 1;
};

ProofBasis choose_basis(const OrderCriterion& test, const Factors& known, int depth) {
  // A prime costs its own bits and gives `exponent` times as many. Large ones come last: they need proofs.
  std::vector<PrimePower> powers = known.powers();
  const auto merit = [](const PrimePower& power) {
    return std::tuple(power.prime.bits() <= 64, power.prime == 2, power.exponent, power.prime);
  };
  std::ranges::sort(powers, std::greater<>(), merit);

  ProofBasis basis;
  for (const auto& [prime, exponent] : powers) {
    if (prime.bits() > 64) {
      if (test.is_enough(basis.part)) break;
      Steps proof = prove_at_depth(prime, depth + 1);
      if (proof.empty()) continue;
      basis.proofs[prime] = std::move(proof);
    } else if (!is_prime(prime.low_word())) {
      continue;
    }
    basis.primes.push_back(prime);
    basis.part *= basis.powers[prime] = prime.pow(exponent);
    if (test.is_enough(basis.part >> margin_bits)) break;
  }
  return basis;
}

// The step for as few of the confirmed primes as will do, and then their own steps.
Steps assemble_steps(const OrderCriterion& test, std::uint64_t witness, const std::vector<Integer>& confirmed,
                     const ProofBasis& basis) {
  Steps steps{{.method = test.method(), .number = test.number(), .witness = witness}};
  Integer part = 1;
  for (const Integer& prime : confirmed) {
    steps.front().primes.push_back(prime);
    if (const auto proof = basis.proofs.find(prime); proof != basis.proofs.end()) {
      steps.insert(steps.end(), proof->second.begin(), proof->second.end());
    }
    part *= basis.powers.at(prime);
    if (!test.is_enough(part)) continue;
    std::ranges::sort(steps.front().primes);
    // A number is larger than the primes that it relies on, and two numbers may share one.
    std::ranges::sort(steps, std::greater<>(), &ProofStep::number);
    const auto repeats = std::ranges::unique(steps, std::equal_to<>(), &ProofStep::number);
    steps.erase(repeats.begin(), repeats.end());
    return steps;
  }
  return {};
}

Steps prove_by_order(const OrderCriterion& test, const Factors& known, int depth) {
  if (!test.is_enough(known.value())) return {};
  const ProofBasis basis = choose_basis(test, known, depth);
  if (basis.primes.empty() || !test.is_enough(basis.part)) return {};
  int attempts = 0;
  for (std::uint64_t witness = 2; witness < witness_bound && attempts < most_attempts; ++witness) {
    if (!test.is_promising(witness)) continue;
    StopScope::check();
    ++attempts;
    const auto confirmed = test.confirm(witness, basis.primes);
    if (!confirmed) return {};
    Steps steps = assemble_steps(test, witness, *confirmed, basis);
    if (!steps.empty()) return within_certificate_limits(steps) ? steps : Steps();
  }
  return {};
}

Steps prove_at_depth(const Integer& n, int depth) {
  if (n > 2 && depth < deepest_chain) {
    for (const auto factor : {factor_by_trial, factor_partly}) {
      for (const ProofMethod method : {ProofMethod::n_plus_one, ProofMethod::n_minus_one}) {
        StopScope::check();
        const OrderCriterion test(method, n);
        Steps steps = prove_by_order(test, factor(test.group_order()).factors, depth);
        if (!steps.empty()) return steps;
      }
    }
  }
  StopScope::check();  // FLINT's proof cannot be stopped
  if (n.bits() > max_flint_proof_bits || fmpz_is_prime(n.raw()) != 1) return {};
  return {{.method = ProofMethod::flint, .number = n}};
}

}  // namespace

Steps prove_from_factors(ProofMethod method, const Integer& n, const Factors& known) {
  return prove_by_order(OrderCriterion(method, n), known, 0);
}

Steps prove_any(const Integer& n) { return prove_at_depth(n, 0); }

}  // namespace zeroword
