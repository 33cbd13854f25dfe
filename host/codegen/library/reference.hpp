// Fp, Fp2 and the fields of a tower by FLINT: what a library is compared with. Above Fp2 a field is
// Fp[z]/(f), where z is its root (v, w, s or t), z^(degree/2) = ξ, and f follows from that.
#pragma once

#include <optional>
#include <random>
#include <vector>

#include "host/codegen/limbs/layout.hpp"

namespace zeroword::field {

// As many numbers below p as the degree, in the order in which the C type holds them.
using Element = std::vector<Integer>;

// The degree of the field that this one extends.
inline int degree_below(int degree) { return degree == 6 || degree == 24 ? degree / 3 : degree / 2; }
// The power of z that the coefficient in Fp2 with that index multiplies, and the inverse of that.
int exponent_at(int degree, int index);
int place_of(int degree, int exponent);
// The least k for which ξ = k + i is neither a square nor a cube in Fp2. Here and below, a
// `nonresidue` of 0 takes the default i².
int xi_of(const Integer& p, int nonresidue = 0);

// As `size` little-endian bytes.
template <class Bytes>
void append_bytes(Bytes& bytes, const Integer& number, std::size_t size) {
  for (const std::uint64_t byte : number.limbs(8, static_cast<int>(size)))
    bytes.push_back(static_cast<typename Bytes::value_type>(byte));
}

// Uniform, up to a bias of 2^−64.
Integer random_below(const Integer& limit, std::mt19937_64& random);

class Reference {
 public:
  Reference(const Integer& p, int degree, int nonresidue = 0);
  Reference(const codegen::Layout& layout, int degree) : Reference(layout.p(), degree, layout.nonresidue()) {}

  int degree() const { return degree_; }
  Element zero() const { return Element(degree_); }
  Element one() const;
  Element root() const;  // z; in Fp2, ξ
  // The sum of coefficients[k]·z^exponents[k], where all the coefficients are of one field of the tower.
  Element join(const std::vector<Element>& coefficients, const std::vector<int>& exponents) const;

  Element add(const Element& a, const Element& b) const;
  Element sub(const Element& a, const Element& b) const { return add(a, scale(b, -1)); }
  Element scale(const Element& a, const Integer& k) const;
  Element half(const Element& a) const { return scale(a, (p_ + 1) >> 1); }
  Element mul(const Element& a, const Element& b) const;
  Element inv(const Element& a) const;  // 0 gives 0
  Element pow(const Element& a, const Integer& exponent) const;
  Element frobenius(const Element& a, int k) const;  // a^(p^k)
  // a^((q³ − 1)(q + 1)) with q = p^(degree/6), which lies in the cyclotomic subgroup unless it is 0.
  Element cyclotomic(const Element& a) const;
  // Both only in Fp and Fp2. The root is the one whose first number that is not 0 is even.
  int legendre(const Element& a) const;
  std::optional<Element> sqrt(const Element& a) const;

  Element random(std::mt19937_64& random) const;
  // That many elements, the edges of that layout first. In Fp and Fp2 a non-square and a square lead them.
  std::vector<Element> samples(const codegen::Layout& layout, int count, std::mt19937_64& random) const;

 private:
  // Coefficients, lowest first.
  using Polynomial = std::vector<Integer>;

  Polynomial polynomial_of(const Element& a) const;
  Element element_of(const Polynomial& a) const;
  Integer norm(const Element& a) const;

  Integer p_;
  int degree_;
  int nonresidue_;
  int xi_;  // 0 in Fp2, whose polynomials are in i
  Polynomial modulus_;
  Polynomial root_to_p_;
};

}  // namespace zeroword::field
