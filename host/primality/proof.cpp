#include "host/primality/proof.hpp"

#include "host/primality/prover.hpp"
#include "host/primality/screen.hpp"
#include "host/primality/trial_sieve.hpp"
#include "host/primality/verify.hpp"

namespace zeroword {

std::optional<Proof> prove_screened(const Factors& m, int x, int sign) {
  const Integer p = (m.value() << x) + sign;
  Factors known = m;
  known.multiply(2, x);
  const std::vector<ProofStep> steps =
      prove_from_factors(sign < 0 ? ProofMethod::n_plus_one : ProofMethod::n_minus_one, p, known);
  if (!steps.empty()) return Proof{std::string(method_name(steps.front().method)), write_certificate(steps)};
  // A pseudoprime to base 2 is refuted here, and a prime whose proof failed is never dropped.
  Verdict verdict = verify(p);
  if (verdict.primality == Primality::not_prime) return std::nullopt;
  return std::move(verdict.proof);
}

std::vector<ProvedExponent> prove_exponents(const Factors& m, const std::vector<int>& exponents, int sign) {
  const Integer value = m.value();
  const std::vector<int> survivors = sieve_exponents(value, exponents, sign);
  std::vector<Integer> neighbours;
  neighbours.reserve(survivors.size());
  for (const int x : survivors) neighbours.push_back(value << x);
  const std::vector<bool> passed = Screen::fastest().passes(neighbours, sign);
  std::vector<ProvedExponent> proved;
  for (std::size_t i = 0; i < survivors.size(); ++i) {
    if (!passed[i]) continue;
    if (auto proof = prove_screened(m, survivors[i], sign))
      proved.push_back({survivors[i], std::move(*proof)});
  }
  return proved;
}

}  // namespace zeroword
