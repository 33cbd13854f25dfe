#include "host/primality/prover.hpp"

#include <algorithm>
#include <map>

#include "host/base/errors.hpp"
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

// Tries the promising witnesses in turn. The caller confirms each, and so can do that for many numbers at
// once.
class WitnessSearch {
 public:
  WitnessSearch(OrderCriterion test, const Factors& known, int depth) : test_(std::move(test)) {
    if (test_.is_enough(known.value())) basis_ = choose_basis(test_, known, depth);
    is_over_ = basis_.primes.empty() || !test_.is_enough(basis_.part);
    advance();
  }

  bool is_over() const { return is_over_; }
  Steps take_steps() { return std::move(steps_); }

  void try_witness() { record(test_.confirm(witness_, basis_.primes)); }
  // The same in two halves, for the N + 1 test.
  LucasTerm term() const {
    return {Integer(witness_) % test_.number(), test_.first_exponent(basis_.primes), test_.number()};
  }
  void try_witness(const Integer& value_of_term) { record(test_.confirm_from(value_of_term, basis_.primes)); }

 private:
  void advance() {
    while (!is_over_) {
      is_over_ = ++witness_ >= witness_bound || attempts_ >= most_attempts;
      if (test_.is_promising(witness_)) break;
    }
    ++attempts_;
  }

  void record(const std::optional<std::vector<Integer>>& confirmed) {
    if (confirmed) steps_ = assemble_steps(test_, witness_, *confirmed, basis_);
    is_over_ = !confirmed || !steps_.empty();
    if (!within_certificate_limits(steps_)) steps_.clear();
    advance();
  }

  OrderCriterion test_;
  ProofBasis basis_;
  std::uint64_t witness_ = 1;
  int attempts_ = 0;
  bool is_over_ = false;
  Steps steps_;
};

Steps prove_by_order(const OrderCriterion& test, const Factors& known, int depth) {
  WitnessSearch search(test, known, depth);
  while (!search.is_over()) {
    StopScope::check();
    search.try_witness();
  }
  return search.take_steps();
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

std::vector<Steps> prove_by_n_plus_one(std::span<const Factors> neighbours, const Screen& screen,
                                       const std::stop_token& stop) {
  std::vector<WitnessSearch> searches;
  searches.reserve(neighbours.size());
  std::vector<WitnessSearch*> open;
  for (const Factors& known : neighbours) {
    if (stop.stop_requested()) throw Interrupted();
    open.push_back(
        &searches.emplace_back(OrderCriterion(ProofMethod::n_plus_one, known.value() - 1), known, 0));
  }
  while (true) {
    std::erase_if(open, [](const WitnessSearch* search) { return search->is_over(); });
    if (open.empty()) break;
    StopScope::check();
    std::vector<LucasTerm> terms;
    terms.reserve(open.size());
    for (const WitnessSearch* search : open) terms.push_back(search->term());
    const std::vector<Integer> values = screen.lucas_values(terms, stop);
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (stop.stop_requested()) throw Interrupted();
      open[i]->try_witness(values[i]);
    }
  }
  std::vector<Steps> proofs;
  proofs.reserve(searches.size());
  for (WitnessSearch& search : searches) proofs.push_back(search.take_steps());
  return proofs;
}

Steps prove_any(const Integer& n) { return prove_at_depth(n, 0); }

}  // namespace zeroword
