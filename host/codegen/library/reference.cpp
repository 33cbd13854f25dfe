#include "host/codegen/library/reference.hpp"

#include <algorithm>

#include "host/number/flint.hpp"
// After FLINT's integers.
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>

namespace zeroword::field {
namespace {

// The operands and the result of one of FLINT's operations modulo a polynomial.
struct FlintPolynomials {
  using Coefficients = std::vector<Integer>;

  FlintPolynomials(const Integer& p, const Coefficients& f, const Coefficients& first,
                   const Coefficients& second = {}) {
    fmpz_mod_ctx_init(context, p.raw());
    init(modulus, f);
    init(a, first);
    init(b, second);
    init(r, {});
  }
  FlintPolynomials(const FlintPolynomials&) = delete;
  FlintPolynomials& operator=(const FlintPolynomials&) = delete;
  ~FlintPolynomials() {
    for (fmpz_mod_poly_struct* each : {modulus, a, b, r}) fmpz_mod_poly_clear(each, context);
    fmpz_mod_ctx_clear(context);
  }

  void init(fmpz_mod_poly_struct* polynomial, const Coefficients& coefficients) {
    fmpz_mod_poly_init(polynomial, context);
    for (int k = 0; k < std::ssize(coefficients); ++k)
      fmpz_mod_poly_set_coeff_fmpz(polynomial, k, coefficients[k].raw(), context);
  }

  Coefficients result() const {
    Coefficients coefficients(fmpz_mod_poly_degree(modulus, context));
    for (int k = 0; k < std::ssize(coefficients); ++k)
      fmpz_mod_poly_get_coeff_fmpz(coefficients[k].raw(), r, k, context);
    return coefficients;
  }

  fmpz_mod_ctx_t context;
  fmpz_mod_poly_t modulus, a, b, r;
};

}  // namespace

int exponent_at(int degree, int index) {
  if (degree == 2) return 0;
  const int below = degree_below(degree);
  return index / (below / 2) + degree / below * exponent_at(below, index % (below / 2));
}

int place_of(int degree, int exponent) {
  int place = 0;
  while (exponent_at(degree, place) != exponent) ++place;
  return place;
}

// It ends below p, since some k + i generates the group of Fp2 (Cohen, 1983).
int xi_of(const Integer& p, int nonresidue) {
  const Reference fp2(p, 2, nonresidue);
  for (int k = 0;; ++k) {
    if (fp2.legendre({k, 1}) < 0 && (p == 3 || fp2.pow({k, 1}, (p * p - 1) / 3) != fp2.one())) return k;
  }
}

Integer random_below(const Integer& limit, std::mt19937_64& random) {
  std::vector<std::uint64_t> words(limit.bits() / 64 + 2);
  std::ranges::generate(words, std::ref(random));
  return Integer::from_limbs(words, 64) % limit;
}

// i = z^(degree/2) − k, where ξ = k + i.
Reference::Reference(const Integer& p, int degree, int nonresidue)
    : p_(p),
      degree_(degree),
      nonresidue_(nonresidue != 0 ? nonresidue : codegen::default_nonresidue(p)),
      xi_(degree > 2 ? xi_of(p, nonresidue) : 0),
      modulus_(degree + 1) {
  modulus_[degree] = 1;
  modulus_[degree / 2] = Integer(-2 * xi_) % p;
  modulus_[0] = Integer(xi_ * xi_ - nonresidue_) % p;
  if (degree > 1) root_to_p_ = degree == 2 ? Polynomial{0, p - 1} : polynomial_of(pow(root(), p));
}

Reference::Polynomial Reference::polynomial_of(const Element& a) const {
  const int degree = static_cast<int>(a.size());
  Polynomial polynomial(degree);
  for (int k = 0; k < degree; k += 2) {
    const int exponent = exponent_at(degree, k / 2);
    polynomial[exponent] = (a[k] - a[k + 1] * xi_) % p_;
    polynomial[exponent + degree / 2] = a[k + 1];
  }
  return polynomial;
}

Element Reference::element_of(const Polynomial& a) const {
  Element element(degree_);
  for (int k = 0; k < degree_; k += 2) {
    const int exponent = exponent_at(degree_, k / 2);
    element[k + 1] = a[exponent + degree_ / 2];
    element[k] = (a[exponent] + element[k + 1] * xi_) % p_;
  }
  return element;
}

Element Reference::one() const {
  Element element = zero();
  element[0] = 1;
  return element;
}

Element Reference::root() const {
  if (degree_ == 2) return {xi_of(p_, nonresidue_), 1};
  Polynomial z(degree_);
  z[1] = 1;
  return element_of(z);
}

Element Reference::join(const std::vector<Element>& coefficients, const std::vector<int>& exponents) const {
  Element sum = zero();
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    const Polynomial below = polynomial_of(coefficients[k]);
    Polynomial spread(degree_);
    for (std::size_t n = 0; n < below.size(); ++n) spread[n * (degree_ / below.size())] = below[n];
    sum = add(sum, mul(element_of(spread), pow(root(), exponents[k])));
  }
  return sum;
}

Element Reference::add(const Element& a, const Element& b) const {
  Element sum(degree_);
  for (int k = 0; k < degree_; ++k) sum[k] = (a[k] + b[k]) % p_;
  return sum;
}

Element Reference::scale(const Element& a, const Integer& k) const {
  Element scaled = a;
  for (Integer& number : scaled) number = number * k % p_;
  return scaled;
}

Element Reference::mul(const Element& a, const Element& b) const {
  if (degree_ == 1) return scale(a, b[0]);
  if (degree_ == 2) return scale({a[0] * b[0] + a[1] * b[1] * nonresidue_, a[0] * b[1] + a[1] * b[0]}, 1);
  FlintPolynomials flint(p_, modulus_, polynomial_of(a), polynomial_of(b));
  fmpz_mod_poly_mulmod(flint.r, flint.a, flint.b, flint.modulus, flint.context);
  return element_of(flint.result());
}

Element Reference::inv(const Element& a) const {
  if (a == zero()) return a;
  if (degree_ == 1) return {a[0].inverse_mod(p_)};
  FlintPolynomials flint(p_, modulus_, polynomial_of(a));
  fmpz_mod_poly_invmod(flint.r, flint.a, flint.modulus, flint.context);
  return element_of(flint.result());
}

Element Reference::pow(const Element& a, const Integer& exponent) const {
  if (exponent == 0) return one();
  if (exponent < 0) return pow(inv(a), -exponent);
  if (degree_ == 1) return {a[0].pow_mod(exponent, p_)};
  FlintPolynomials flint(p_, modulus_, polynomial_of(a));
  fmpz_mod_poly_powmod_fmpz_binexp(flint.r, flint.a, exponent.raw(), flint.modulus, flint.context);
  return element_of(flint.result());
}

// a(z)^p = a(z^p).
Element Reference::frobenius(const Element& a, int k) const {
  Polynomial image = polynomial_of(a);
  for (int step = 0; step < k % degree_; ++step) {
    FlintPolynomials flint(p_, modulus_, image, root_to_p_);
    fmpz_mod_poly_compose_mod(flint.r, flint.a, flint.b, flint.modulus, flint.context);
    image = flint.result();
  }
  return element_of(image);
}

Element Reference::cyclotomic(const Element& a) const {
  const Element unitary = mul(frobenius(a, degree_ / 2), inv(a));
  return mul(frobenius(unitary, degree_ / 6), unitary);
}

Integer Reference::norm(const Element& a) const {
  return degree_ == 1 ? a[0] : (a[0] * a[0] - a[1] * a[1] * nonresidue_) % p_;
}

int Reference::legendre(const Element& a) const { return fmpz_jacobi(norm(a).raw(), p_.raw()); }

// In Fp2, a root x + y·i has x² = (re ± √norm)/2.
std::optional<Element> Reference::sqrt(const Element& a) const {
  if (legendre(a) < 0) return std::nullopt;
  const auto root_of = [&](const Integer& square) {
    Integer root;
    return fmpz_sqrtmod(root.raw(), (square % p_).raw(), p_.raw()) != 0 ? root : Integer();
  };
  Element root{root_of(norm(a))};
  if (degree_ == 2) {
    Integer x = root_of(half({a[0] + root[0]})[0]);
    if (x == 0) x = root_of(half({a[0] - root[0]})[0]);
    root = {x, x == 0 ? root_of(a[0] * (Integer(nonresidue_) % p_).inverse_mod(p_))
                      : a[1] * (x * 2 % p_).inverse_mod(p_) % p_};
  }
  return (root[0] == 0 ? root.back() : root[0]).is_odd() ? scale(root, -1) : root;
}

Element Reference::random(std::mt19937_64& random) const {
  Element element(degree_);
  for (Integer& number : element) number = random_below(p_, random);
  return element;
}

std::vector<Element> Reference::samples(const codegen::Layout& layout, int count,
                                        std::mt19937_64& random) const {
  // Their limbs are p − 1, and all ones.
  const Integer largest = p_ - layout.r_inverse(),
                ones = (power_of_two(p_.bits() - 1) - 1) * layout.r_inverse();
  std::vector<Element> all;
  for (const int symbol : {-1, 1}) {
    all.push_back(degree_ > 2 && symbol < 0 ? Element(degree_, largest) : this->random(random));
    while (degree_ <= 2 && legendre(all.back()) != symbol) all.back() = this->random(random);
  }
  all.push_back(zero());
  for (Integer& number : all.back()) number = degree_ > 2 && random() % 2 == 0 ? largest : 0;
  const std::vector<Element> edges{{-1, -1}, {largest, largest}, {nonresidue_, 0},        {0, 1},
                                   {1, 0},   {ones, ones},       {layout.r_inverse(), 0}, {0, 0}};
  for (const Element& edge : edges) {
    Element& element = all.emplace_back(degree_);
    for (int k = 0; k < degree_; ++k) element[k] = edge[std::min(k, 1)] % p_;
  }
  while (std::ssize(all) < count) all.push_back(this->random(random));
  all.resize(count);
  return all;
}

}  // namespace zeroword::field
