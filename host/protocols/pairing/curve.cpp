#include "host/protocols/pairing/curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "host/base/errors.hpp"
#include "host/codegen/library/tower/choice.hpp"
#include "host/codegen/limbs/layout.hpp"
#include "host/number/flint.hpp"
#include "host/number/published.hpp"
#include "host/protocols/pairing/published.hpp"

namespace zeroword::pairing {
namespace {

// Each try succeeds with a probability of at least a sixth.
constexpr int kMostTries = 1000;

std::string seed_text(const BlsSeed& seed) { return seed.z < 0 ? "-" + (-seed.z).hex() : seed.z.hex(); }

// With 4q = t² + 3f² for the trace t over Fq, the two sextic twists have the traces (t ± 3f)/2.
Integer cofactor_of_twist(const BlsSeed& seed) {
  Integer q = seed.p(), trace = seed.z + 1;
  for (int degree = 1; degree < seed.degree / 6; degree *= 2) {
    trace = trace * trace - q * 2;
    q *= q;
  }
  Integer f;
  fmpz_sqrt(f.raw(), ((q * 4 - trace * trace) / 3).raw());
  const Integer order = q + 1 - (trace + f * 3) / 2;
  return (order % seed.r() == 0 ? order : order + f * 3) / seed.r();
}

// A point of order r, unless the curve shows that it has not cofactor·r points.
std::optional<Point> generator_of(const AffineCurve& curve, int degree, const Integer& cofactor,
                                  const Integer& r) {
  Element x(std::max(degree, 2));
  for (x[0] = 1; x[0] < kMostTries; x[0] += 1) {
    const std::optional<Point> point = curve.point_at(x);
    if (!point || (degree == 1 && point->y[1] != 0)) continue;
    const Point multiple = curve.multiply(*point, cofactor);
    if (multiple.is_neutral()) continue;
    return curve.multiply(multiple, r).is_neutral() ? std::optional(multiple) : std::nullopt;
  }
  return std::nullopt;
}

void set_twist(Curve& curve, Twist twist) {
  const field::Reference field(curve.p, curve.twist_degree(), curve.nonresidue);
  const Element root = field.root(), inverse = field.inv(root);
  curve.twist = twist;
  curve.twist_b = field.scale(twist == Twist::kM ? root : inverse, curve.b);
  curve.gamma = field.pow(twist == Twist::kM ? inverse : root, (curve.p - 1) / 6);
}

Curve curve_with_orders(const Integer& p, int nonresidue) {
  const BlsSeed seed = require_seed(p);
  return {.seed = seed,
          .p = p,
          .r = seed.r(),
          .nonresidue = nonresidue != 0 ? nonresidue : codegen::default_nonresidue(p)};
}

std::optional<Curve> curve_as_published(const Integer& p, int nonresidue) {
  const PublishedPrime* prime = find_published_value(p);
  for (const PublishedCurve& published : published_curves()) {
    if (prime == nullptr || prime->name != published.name || nonresidue != published.nonresidue) continue;
    Curve curve = curve_with_orders(p, nonresidue);
    curve.b = published.b;
    set_twist(curve, published.twist);
    Element numbers;
    for (const std::string_view text : published.generators) numbers.push_back(Integer::from_text(text));
    const auto x = numbers.begin() + 2, y = x + curve.twist_degree();
    curve.g1 = {{numbers[0], 0}, {numbers[1], 0}};
    curve.g2 = {{x, y}, {y, numbers.end()}};
    return curve;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> misfit(const Integer& p) {
  const std::optional<BlsSeed> seed = bls_seed_of(p);
  if (!seed) {
    return "no seed gives this prime a BLS12 or BLS24 curve; name one, as in bls12-381, bls24-509, "
           "'bls12(SEED)' or 'bls24(SEED)'";
  }
  const std::string name = fmt::format("bls{}({})", seed->degree, seed_text(*seed));
  const Integer r = seed->r();
  if (fmpz_is_probabprime(p.raw()) == 0) return fmt::format("p of {} is not prime", name);
  if (fmpz_is_probabprime(r.raw()) == 0) {
    return fmt::format("the order r = z^{} - z^{} + 1 of the groups of {} is not prime", seed->degree / 3,
                       seed->degree / 6, name);
  }
  // By Hasse's bound, a point of order r then tells the number of points.
  if (r * r <= p * 16) return fmt::format("the seed of {} is too small", name);
  return tower::misfit(p, seed->degree);
}

BlsSeed require_seed(const Integer& p) {
  const std::optional<BlsSeed> seed = bls_seed_of(p);
  const std::optional<std::string> reason = misfit(p);
  if (reason || !seed) throw InputError("there is no pairing: " + reason.value_or(""));
  return *seed;
}

Curve derive_curve(const Integer& p, int nonresidue) {
  Curve curve = curve_with_orders(p, nonresidue);
  while (curve.g1.is_neutral()) {
    if (++curve.b == kMostTries) throw Error("no curve has the order that the seed promises");
    curve.g1 = generator_of(curve.first_curve(), 1, curve.seed.cofactor(), curve.r).value_or(Point());
  }
  for (const Twist twist : {Twist::kD, Twist::kM}) {
    set_twist(curve, twist);
    curve.g2 =
        generator_of(curve.second_curve(), curve.twist_degree(), cofactor_of_twist(curve.seed), curve.r)
            .value_or(Point());
    if (!curve.g2.is_neutral()) return curve;
  }
  throw Error("no twist has the order that the seed promises");
}

Curve find_curve(const Integer& p, int nonresidue) {
  static std::mutex mutex;
  static Curve last;
  if (nonresidue == 0) nonresidue = codegen::default_nonresidue(p);
  if (const std::lock_guard lock(mutex); last.b != 0 && last.p == p && last.nonresidue == nonresidue)
    return last;
  const std::optional<Curve> published = curve_as_published(p, nonresidue);
  Curve curve = published ? *published : derive_curve(p, nonresidue);
  const std::lock_guard lock(mutex);
  last = curve;
  return curve;
}

std::vector<Integer> numbers_of(const Point& first, const Point& second) {
  std::vector<Integer> numbers{first.x.at(0), first.y.at(0)};
  numbers.insert(numbers.end(), second.x.begin(), second.x.end());
  numbers.insert(numbers.end(), second.y.begin(), second.y.end());
  return numbers;
}

std::string describe(const Curve& curve) {
  const bool is_twelve = curve.degree() == 12, is_m = curve.twist == Twist::kM;
  return fmt::format(
      "bls{}({}), with r = {}. G1: y^2 = x^3 + {}. G2, over Fp{}: y^2 = x^3 + {}{}{} (type {}). "
      "Tower: i^2 = {}, xi = {} + i, {}.",
      curve.degree(), seed_text(curve.seed), curve.r.hex(), curve.b, curve.twist_degree(), curve.b,
      is_m ? '*' : '/', is_twelve ? "xi" : "s", is_m ? 'M' : 'D', curve.nonresidue,
      field::xi_of(curve.p, curve.nonresidue),
      is_twelve ? "v^3 = xi, w^2 = v" : "s^2 = xi, w^2 = s, t^3 = w");
}

AffineCurve::AffineCurve(const Integer& p, int nonresidue, Element b)
    : p_(p), field_(p, static_cast<int>(b.size()), nonresidue), b_(std::move(b)) {}

Point AffineCurve::add(const Point& first, const Point& second) const {
  if (first.is_neutral()) return second;
  if (second.is_neutral()) return first;
  Element rise = field_.sub(second.y, first.y), run = field_.sub(second.x, first.x);
  if (first.x == second.x) {
    run = field_.add(first.y, second.y);
    if (run == field_.zero()) return {};
    rise = field_.scale(field_.mul(first.x, first.x), 3);
  }
  const Element slope = field_.mul(rise, field_.inv(run));
  const Element x = field_.sub(field_.mul(slope, slope), field_.add(first.x, second.x));
  return {x, field_.sub(field_.mul(slope, field_.sub(first.x, x)), first.y)};
}

Point AffineCurve::multiply(const Point& point, const Integer& factor) const {
  Point sum;
  for (int bit = factor.bits(); bit-- > 0;) {
    sum = add(sum, sum);
    if (factor.bit(bit)) sum = add(sum, point);
  }
  return sum;
}

std::optional<Point> AffineCurve::point_at(const Element& x) const {
  const std::optional<Element> y = square_root(field_.add(field_.mul(field_.mul(x, x), x), b_));
  if (!y) return std::nullopt;
  const Element other = field_.scale(*y, -1);
  const bool is_other = std::lexicographical_compare(other.rbegin(), other.rend(), y->rbegin(), y->rend());
  return Point{x, is_other ? other : *y};
}

// Tonelli and Shanks. The field's root is no square, or the tower would end here.
std::optional<Element> AffineCurve::square_root(const Element& a) const {
  if (a == field_.zero()) return a;
  const Integer order = p_.pow(field_.degree()) - 1;
  int twos = order.trailing_zeros();
  const Integer odd = order >> twos;
  const Element power = field_.pow(a, odd >> 1);
  Element root = field_.mul(power, a), error = field_.mul(power, root);  // root² = a·error
  Element unit = field_.pow(field_.root(), odd);                         // of order 2^twos
  while (error != field_.one()) {
    int level = 0;
    for (Element square = error; square != field_.one(); square = field_.mul(square, square)) ++level;
    if (level == twos) return std::nullopt;
    const Element step = field_.pow(unit, power_of_two(twos - level - 1));
    unit = field_.mul(step, step);
    root = field_.mul(root, step);
    error = field_.mul(error, unit);
    twos = level;
  }
  return root;
}

}  // namespace zeroword::pairing
