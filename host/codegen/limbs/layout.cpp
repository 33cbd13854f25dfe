#include "host/codegen/limbs/layout.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "host/base/errors.hpp"
#include "host/number/flint.hpp"

namespace zeroword::codegen {

bool is_pseudo_mersenne(const Integer& p) {
  return p.bits() >= 8 && (power_of_two(p.bits()) - p).bits() <= p.bits() / 2 + 1;
}

int default_nonresidue(const Integer& p) {
  if (p.bit(1)) return -1;
  // The bound ends the search where the modulus is a square.
  constexpr int kFarBeyondAnyPrime = 1 << 24;
  int least = 2;
  while (fmpz_jacobi(Integer(least).raw(), p.raw()) == 1 && least < kFarBeyondAnyPrime) ++least;
  return least;
}

void require_nonresidue(const Integer& p, int nonresidue) {
  // An even p is refused with its own reason, when it gets a layout.
  if (nonresidue == 0 || !p.is_odd()) return;
  if (nonresidue < -kLargestNonresidue || nonresidue > kLargestNonresidue || p <= std::abs(nonresidue)) {
    throw InputError(
        fmt::format("the non-residue {} is too large: without its sign it is below p, and at most {}",
                    nonresidue, kLargestNonresidue));
  }
  if (fmpz_jacobi((Integer(nonresidue) % p).raw(), p.raw()) == 1) {
    throw InputError(
        fmt::format("{0} is a square modulo p, so i^2 = {0} gives no field; {1} is a non-residue", nonresidue,
                    default_nonresidue(p)));
  }
}

Layout::Layout(Integer p, int radix, Form form, int nonresidue)
    : p_(std::move(p)), radix_(radix), form_(form), nonresidue_(nonresidue) {
  if (p_ < 3 || !p_.is_odd()) throw InputError("Montgomery arithmetic needs an odd modulus of at least 3");
  if (radix < 2 || radix > 64) throw InputError("a limb has 2 to 64 bits");
  if (is_plain() && !is_pseudo_mersenne(p_)) throw InputError(std::string(kNotPseudoMersenne));
  const Integer base = power_of_two(radix);
  mu_ = (base - (p_ % base).inverse_mod(base)).low_word();
  r_inverse_ = (power_of_two(r_bits()) % p_).inverse_mod(p_);
  element_limit_ = spare_bits() >= (is_plain() ? 1 : 2) ? p_ * 2 : p_;
  if (nonresidue == 0) nonresidue_ = default_nonresidue(p_);
}

std::vector<int> Layout::zero_words() const {
  const Integer successor = p_ + 1;
  const std::vector<std::uint64_t> limbs = successor.limbs(radix_);
  std::vector<int> indices;
  for (int i = friendly_limbs(); i < std::ssize(limbs); ++i) {
    if (limbs[i] == 0) indices.push_back(i);
  }
  return indices;
}

}  // namespace zeroword::codegen
