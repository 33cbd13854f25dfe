// What an odd modulus looks like in one radix: its limbs, the form of its elements, and its constants.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "host/number/integer.hpp"

namespace zeroword::codegen {

// 2^bits − 1, for 0 ≤ bits ≤ 64.
constexpr std::uint64_t low_mask(int bits) { return bits >= 64 ? ~0ULL : (1ULL << bits) - 1; }

// An element a is held as a·R modulo p. In Montgomery's form R is the radix to the power of the limbs, and in
// plain form it is 1.
enum class Form { kMontgomery, kPlain };

// Whether p = 2^n − c with c so short that two or three folds reduce a product.
bool is_pseudo_mersenne(const Integer& p);
inline constexpr std::string_view kNotPseudoMersenne =
    "p is not 2^n - c for an n of at least 8 and a c of at most n/2 + 1 bits";

// The i² of Fp2 where none is chosen: −1 if p ≡ 3 mod 4, else the least positive non-residue.
int default_nonresidue(const Integer& p);
// The largest that may be chosen, of either sign. A product by it is then one by a small factor.
inline constexpr int kLargestNonresidue = 65535;
// Throws InputError unless it is 0, or may be chosen for the prime p.
void require_nonresidue(const Integer& p, int nonresidue);

class Layout {
 public:
  // `radix` is the number of bits in a limb. Throws InputError unless p is odd and at least 3, and for
  // the plain form, pseudo-Mersenne. A `nonresidue` of 0 takes the default.
  Layout(Integer p, int radix, Form form = Form::kMontgomery, int nonresidue = 0);

  const Integer& p() const { return p_; }
  int radix() const { return radix_; }
  int size() const { return (p_.bits() + radix_ - 1) / radix_; }  // limbs in an element
  int width() const { return size() * radix_; }                   // their bits
  int spare_bits() const { return width() - p_.bits(); }
  Form form() const { return form_; }
  bool is_plain() const { return form_ == Form::kPlain; }
  int r_bits() const { return is_plain() ? 0 : width(); }     // R is 2^r_bits
  Integer c() const { return power_of_two(p_.bits()) - p_; }  // p = 2^n − c
  std::uint64_t mu() const { return mu_; }                    // −1/p modulo the radix
  const Integer& r_inverse() const { return r_inverse_; }

  // An element is below this: 2p where a product then needs no final subtraction, and else p. That takes two
  // spare bits in Montgomery's form, and one in plain form.
  const Integer& element_limit() const { return element_limit_; }
  bool is_lazy() const { return element_limit_ != p_; }
  // i² in Fp2.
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
  Form form_;
  std::uint64_t mu_ = 0;
  Integer r_inverse_;
  Integer element_limit_;
  int nonresidue_;
};

}  // namespace zeroword::codegen
