#include "cuda/arithmetic/slicing.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace zeroword::cuda {

std::optional<Slicing> slicing_of(const field::Plan& plan, const calc::Calculation& calculation,
                                  std::uint64_t most_products) {
  const std::uint64_t limbs = plan.layout.size(), degree = calculation.degree;
  const std::uint64_t two_adicity = (plan.layout.p() - 1).trailing_zeros();
  const std::uint64_t levels = std::bit_width(two_adicity - 1);
  // A table of 16 powers, then five products for every four bits.
  const auto power_steps = [&](std::uint64_t numbers) { return 16 + 40 * limbs * numbers; };

  std::uint64_t steps = 0;                                // at most, in a row
  std::uint64_t products = degree * degree;               // in Fp, at most, in a step
  std::uint64_t elements = 17 * degree, extra_bytes = 0;  // of the state
  switch (calculation.kind) {
    case calc::Kind::kPow:
      steps = power_steps(degree);
      break;
    case calc::Kind::kSop:
      steps = std::numeric_limits<std::uint32_t>::max();
      products += 2 * degree;  // to bring a pair into Montgomery's form
      elements = degree;
      break;
    case calc::Kind::kIsSquare:
      steps = power_steps(1) + two_adicity + 1;
      products = 1;
      elements = 17;
      break;
    case calc::Kind::kSqrt:
      steps = degree * (power_steps(1) + 3 * two_adicity * (levels + 2));
      products = 1;
      elements = 19 + 2 * (levels + 1);
      extra_bytes = two_adicity + 8;
      break;
    default:
      return std::nullopt;
  }
  // Half are the reduction's. Two more limbs stand for what a product does besides multiplying.
  const std::uint64_t step_cost = products * 2 * (limbs + 2) * (limbs + 2);
  const std::uint64_t in_launch = std::max<std::uint64_t>(most_products / step_cost, 1);
  if (steps <= in_launch) return std::nullopt;
  return Slicing{in_launch, static_cast<int>(levels),
                 elements * limbs * plan.target->word_bits / 8 + extra_bytes};
}

}  // namespace zeroword::cuda
