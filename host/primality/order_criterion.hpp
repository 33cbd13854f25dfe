// The N + 1 and N − 1 tests, which are one argument in two groups (Brillhart, Lehmer and Selfridge, "New
// primality criteria and factorizations of 2^m ± 1", 1975). Let g be the witness (N − 1), or a root of
// X² − witness·X + 1 (N + 1). If g^(N±1) = 1, and g^((N±1)/q) ≠ 1 modulo every prime r of N, then all of q's
// power in N ± 1 divides the order of g modulo r. That order divides r − 1 or r + 1, so enough such q put
// every r above √N.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/number/integer.hpp"
#include "host/primality/certificate.hpp"

namespace zeroword {

class OrderCriterion {
 public:
  // For an odd n ≥ 3, and a method other than `flint`.
  OrderCriterion(ProofMethod method, const Integer& n);

  ProofMethod method() const { return method_; }
  const Integer& number() const { return n_; }
  const Integer& group_order() const { return order_; }  // n + 1 or n − 1

  // Whether an element whose order is a multiple of `part` proves n prime.
  bool is_enough(const Integer& part) const { return part >= least_part_; }

  // Whether, for a prime n, the witness lies in the group and is not a square there.
  bool is_promising(std::uint64_t witness) const;

  // Those of `primes` (distinct divisors of the group order, at least one) whose whole power divides the
  // witness's order, in the order given. Nothing where the witness to the group order is not 1.
  std::optional<std::vector<Integer>> confirm(std::uint64_t witness,
                                              const std::vector<Integer>& primes) const;

  // Nearly all the work of confirm() is to raise the witness to this power. A caller that has done so itself
  // goes on with the result.
  Integer first_exponent(const std::vector<Integer>& primes) const;
  std::optional<std::vector<Integer>> confirm_from(const Integer& first_power,
                                                   const std::vector<Integer>& primes) const;

 private:
  Integer power(const Integer& element, const Integer& exponent) const;
  void omit_each(const Integer& element, std::span<const Integer> primes, std::vector<Integer>& powers) const;

  ProofMethod method_;
  Integer n_;
  Integer order_;
  Integer identity_;
  Integer least_part_;
};

}  // namespace zeroword
