// What an odd modulus looks like in one radix: its limbs and its Montgomery constants.
#pragma once

#include <cstdint>
#include <vector>

#include "host/number/integer.hpp"

namespace zeroword::kernels {

// 2^bits − 1, for 0 ≤ bits ≤ 64.
constexpr std::uint64_t low_mask(int bits) { return bits >= 64 ? ~0ULL : (1ULL << bits) - 1; }

class Layout {
 public:
  // `radix` is the number of bits in a limb. Throws InputError unless p is odd and at least 3.
  Layout(Integer p, int radix);

  const Integer& p() const { return p_; }
  int radix() const { return radix_; }
  int size() const { return (p_.bits() + radix_ - 1) / radix_; }  // limbs in an element
  int r_bits() const { return size() * radix_; }                  // Montgomery's R is 2^r_bits
  int spare_bits() const { return r_bits() - p_.bits(); }
  std::uint64_t mu() const { return mu_; }  // −1/p modulo the radix
  const Integer& r_inverse() const { return r_inverse_; }

  // An element is below this: 2p where 4p < R, since a product then needs no final subtraction, and else p.
  const Integer& element_limit() const { return element_limit_; }
  bool is_lazy() const { return element_limit_ != p_; }
  // i² in Fp2: −1 if p ≡ 3 mod 4, else the least positive non-residue.
  int nonresidue() const { return nonresidue_; }

  // The limbs at the bottom of p + 1 that are 0.
  int friendly_limbs() const { return (p_ + 1).trailing_zeros() / radix_; }
  // Whether p ≡ −1 modulo the radix. Then mu is 1, and a reduction multiplies by p + 1 instead of p.
  bool is_friendly() const { return mu_ == 1; }
  // The limbs of p + 1 that are 0 and lie above one that is not.
  std::vector<int> zero_words() const;

 private:
  Integer p_;
  int radix_;
  std::uint64_t mu_ = 0;
  Integer r_inverse_;
  Integer element_limit_;
  int nonresidue_ = -1;
};

}  // namespace zeroword::kernels
