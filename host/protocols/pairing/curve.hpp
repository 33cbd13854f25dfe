// A BLS curve, with all that its pairing needs, found from its prime.
//
// Let k be the embedding degree and q = p^(k/6). The top field of the tower is Fq(z) with z⁶ = ν, where z is
// w and ν is ξ in Fp12, and z is t and ν is s in Fp24. G1 lies on y² = x³ + b over Fp, and G2 on a twist over
// Fq.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/codegen/library/reference.hpp"
#include "host/number/bls.hpp"

namespace zeroword::pairing {

// Curves y² = x³ + b by the chord and the tangent, in FLINT's arithmetic: slow, for setting up and checking.

using field::Element;

// The neutral point has no coordinates.
struct Point {
  Element x, y;

  bool is_neutral() const { return x.empty(); }
  bool operator==(const Point&) const = default;
};

// Over Fp2 or Fp4, as b is. A curve over Fp is held in Fp2.
class AffineCurve {
 public:
  AffineCurve(const Integer& p, int nonresidue, Element b);

  Point add(const Point& first, const Point& second) const;
  Point multiply(const Point& point, const Integer& factor) const;  // which is not negative
  // Of the two, the one whose y is the lesser, comparing the last numbers first.
  std::optional<Point> point_at(const Element& x) const;

 private:
  std::optional<Element> square_root(const Element& a) const;

  Integer p_;
  field::Reference field_;
  Element b_;
};

enum class Twist {
  kD,  // y² = x³ + b/ν, mapped to the curve by (x·z², y·z³)
  kM,  // y² = x³ + b·ν, mapped to the curve by (x/z², y/z³)
};

struct Curve {
  BlsSeed seed;
  Integer p, r;
  int nonresidue = 0;  // i² in Fp2
  int b = 0;           // the least positive one for which r divides the number of points
  Twist twist = Twist::kD;
  Element twist_b;
  // The Frobenius map of the curve takes (x, y) on the twist to (x^p·γ², y^p·γ³).
  Element gamma;
  Point g1, g2;  // the first is held in Fp2

  int degree() const { return seed.degree; }
  int twist_degree() const { return seed.degree / 6; }
  AffineCurve first_curve() const { return {p, nonresidue, {b, 0}}; }
  AffineCurve second_curve() const { return {p, nonresidue, twist_b}; }
};

// Why a prime is not that of a BLS12 or BLS24 curve with a pairing, or nothing where it is.
std::optional<std::string> misfit(const Integer& p);
// Throws InputError with that reason.
BlsSeed require_seed(const Integer& p);

// Each generator is the cofactor times a point with the least possible x of 1, 2, 3, …, as
// AffineCurve::point_at gives it. A `nonresidue` of 0 takes the default i². Throws InputError for a misfit.
Curve derive_curve(const Integer& p, int nonresidue = 0);
// The same, but a published curve with its published i² has its published generators. It remembers the last
// curve.
Curve find_curve(const Integer& p, int nonresidue = 0);

// The operands of a pairing: x and y of the first point, and then the numbers of x and y of the second.
std::vector<Integer> numbers_of(const Point& first, const Point& second);

// The seed, the equations and the tower, for people.
std::string describe(const Curve& curve);

}  // namespace zeroword::pairing
