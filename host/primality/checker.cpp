// Checks a certificate: first all that is cheap, for every step, and only then the exponentiations.
#include <fmt/core.h>

#include <set>

#include "host/number/flint.hpp"
#include "host/number/small_primes.hpp"
#include "host/number/text.hpp"
#include "host/primality/order_criterion.hpp"
#include "host/primality/verify.hpp"

namespace zeroword {
namespace {

// This and the next give the fault of a step, or nothing. `unproved` holds the primes that await a step.
std::string fault_in_shape(const ProofStep& step, std::set<Integer>& unproved) {
  if (unproved.erase(step.number) == 0) return "no earlier step relies on its number";
  if (step.method == ProofMethod::flint) return {};
  if (step.number < 3 || !step.number.is_odd()) return "its number is even or below 3";

  const OrderCriterion test(step.method, step.number);
  Integer rest = test.group_order(), previous = 1;
  for (const Integer& prime : step.primes) {
    if (prime <= previous) return "its primes do not ascend from 2";
    previous = prime;
    if (fmpz_remove(rest.raw(), rest.raw(), prime.raw()) == 0) {
      return fmt::format("{} does not divide {}", excerpt_of(prime.decimal()), method_name(step.method));
    }
    if (prime.bits() > 64) {
      unproved.insert(prime);
    } else if (!is_prime(prime.low_word())) {
      return fmt::format("{} is not prime", prime.decimal());
    }
  }
  if (!test.is_enough(test.group_order() / rest)) return "its primes do not reach the square root of n";
  return {};
}

std::string fault_in_proof(const ProofStep& step) {
  if (step.method == ProofMethod::flint) {
    return step.number >= 2 && fmpz_is_prime(step.number.raw()) == 1 ? "" : "its number is not prime";
  }
  const auto confirmed = OrderCriterion(step.method, step.number).confirm(step.witness, step.primes);
  if (!confirmed) return fmt::format("the order of its witness does not divide {}", method_name(step.method));
  return *confirmed == step.primes ? "" : "the order of its witness is too small";
}

std::string fault_in_certificate(const std::vector<ProofStep>& steps) {
  std::set<Integer> unproved{steps.front().number};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::string fault = fault_in_shape(steps[i], unproved);
    if (!fault.empty()) return fmt::format("step {}: {}", i + 1, fault);
  }
  if (!unproved.empty()) return fmt::format("no step proves {}", excerpt_of(unproved.begin()->hex()));
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::string fault = fault_in_proof(steps[i]);
    if (!fault.empty()) return fmt::format("step {}: {}", i + 1, fault);
  }
  return {};
}

}  // namespace

CertificateCheck check_certificate(std::string_view text) {
  const std::vector<ProofStep> steps = read_certificate(text);
  CertificateCheck check{.number = steps.front().number,
                         .method = std::string(method_name(steps.front().method)),
                         .reason = fault_in_certificate(steps)};
  check.valid = check.reason.empty();
  return check;
}

}  // namespace zeroword
