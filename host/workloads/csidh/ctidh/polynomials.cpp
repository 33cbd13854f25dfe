#include "host/workloads/csidh/ctidh/polynomials.hpp"

#include <algorithm>

namespace zeroword::workloads::csidh {
namespace {

using Terms = std::span<const Term>;

// Up to this size, fp_sop saves more than Karatsuba's method does in a middle product.
constexpr std::size_t kDirectMiddleProduct = 4;

void add_shifted(Polynomial& sum, Terms f, std::size_t shift) {
  sum.resize(std::max(sum.size(), f.size() + shift), f[0].formula->zero());
  for (std::size_t i = 0; i < f.size(); ++i) sum[i + shift] = sum[i + shift] + f[i];
}

Polynomial sum_of_halves(Terms f, std::size_t half) {
  Polynomial sum(f.begin(), f.begin() + half);
  add_shifted(sum, f.subspan(half), 0);
  return sum;
}

Polynomial karatsuba_product(Terms f, Terms g) {
  if (f.size() < g.size()) return karatsuba_product(g, f);
  if (f.size() == 1) return {f[0] * g[0]};
  const std::size_t half = (f.size() + 1) / 2;
  if (g.size() <= half) {
    Polynomial product = karatsuba_product(f.first(half), g);
    add_shifted(product, karatsuba_product(f.subspan(half), g), half);
    return product;
  }
  Polynomial low = karatsuba_product(f.first(half), g.first(half));
  const Polynomial high = karatsuba_product(f.subspan(half), g.subspan(half));
  Polynomial middle = karatsuba_product(sum_of_halves(f, half), sum_of_halves(g, half));
  for (std::size_t i = 0; i < low.size(); ++i) middle[i] = middle[i] - low[i];
  for (std::size_t i = 0; i < high.size(); ++i) middle[i] = middle[i] - high[i];
  add_shifted(low, middle, half);
  add_shifted(low, high, 2 * half);
  low.resize(f.size() + g.size() - 1);
  return low;
}

// In pairs, each of which becomes one fp_sop. `a` may be the longer.
Term inner_product(Terms a, Terms b) {
  Term sum = b[0].formula->zero();
  for (std::size_t i = 0; i + 1 < b.size(); i += 2) sum = sum + (a[i] * b[i] + a[i + 1] * b[i + 1]);
  return b.size() % 2 == 0 ? sum : sum + a[b.size() - 1] * b.back();
}

// r[k] = Σ s[k + t]·v[t] for k < rows, where s ends in zeros: the transpose of Karatsuba's product.
Polynomial middle_product(Terms series, Terms v, std::size_t rows) {
  const std::size_t half = (std::max(rows, v.size()) + 1) / 2;
  Polynomial s(series.begin(), series.end());
  s.resize(4 * half, v[0].formula->zero());
  Polynomial r;
  if (std::min(rows, v.size()) <= std::max(half, kDirectMiddleProduct)) {
    for (std::size_t k = 0; k < rows; ++k) r.push_back(inner_product(Terms(s).subspan(k), v));
    return r;
  }
  Polynomial upper, lower;
  for (std::size_t i = 0; i < 2 * half - 1; ++i) {
    upper.push_back(s[i] - s[i + half]);
    lower.push_back(s[i + 2 * half] - s[i + half]);
  }
  const Polynomial shared = middle_product(Terms(s).subspan(half), sum_of_halves(v, half), half);
  r = middle_product(upper, v.first(half), half);
  add_shifted(r, middle_product(lower, v.subspan(half), rows - half), half);
  for (std::size_t k = 0; k < rows; ++k) r[k] = r[k] + shared[k % half];
  return r;
}

// Π (x − point), without its leading 1.
Polynomial vanishing_polynomial(Terms points) {
  if (points.size() == 1) return {points[0].formula->zero() - points[0]};
  const Polynomial f = vanishing_polynomial(points.first(points.size() / 2));
  const Polynomial g = vanishing_polynomial(points.subspan(points.size() / 2));
  Polynomial product = karatsuba_product(f, g);
  add_shifted(product, f, g.size());
  add_shifted(product, g, f.size());
  return product;
}

// `fraction` has the coefficients of 1/x, 1/x², … in f/Π (x − point), one for each point. Times the factors
// of one half of the points it is the fraction of the other half, and that of one point starts with f(point).
void descend_remainder_tree(Terms fraction, Terms points, std::vector<Term>& values) {
  if (points.size() == 1) {
    values.push_back(fraction[0]);
    return;
  }
  const auto descend = [&](Terms kept, Terms dropped) {
    Polynomial child = middle_product(fraction, vanishing_polynomial(dropped), kept.size());
    add_shifted(child, fraction.subspan(dropped.size()), 0);
    descend_remainder_tree(child, kept, values);
  };
  const std::size_t half = points.size() / 2;
  descend(points.first(half), points.subspan(half));
  descend(points.subspan(half), points.first(half));
}

// The first coefficients of 1/x, 1/x², … in 1/Π (x − point): a linear recurrence.
Polynomial reciprocal_series(Terms points, std::size_t count) {
  Formula& formula = *points[0].formula;
  const Polynomial h = vanishing_polynomial(points);
  Polynomial series(h.size() - 1, formula.zero());
  series.push_back(formula.one());
  while (series.size() < count)
    series.push_back(formula.zero() - inner_product(Terms(series).last(h.size()), h));
  return series;
}

}  // namespace

Polynomial product_tree(std::span<const Polynomial> factors) {
  if (factors.size() == 1) return factors[0];
  const std::size_t half = factors.size() / 2;
  return karatsuba_product(product_tree(factors.first(half)), product_tree(factors.subspan(half)));
}

std::vector<Term> values_by_horner(const Polynomial& f, std::span<const Term> points) {
  std::vector<Term> values;
  for (const Term x : points) {
    std::size_t i = f.size() - 1;
    Term value = f[i];
    // Two steps make one fp_sop.
    for (; i >= 2; i -= 2) value = (value * (x * x) + f[i - 1] * x) + f[i - 2];
    values.push_back(i == 0 ? value : value * x + f[0]);
  }
  return values;
}

std::vector<Term> values_by_remainder_trees(const Polynomial& f, std::span<const Term> points, int width) {
  std::vector<Term> values;
  for (std::size_t trees = (points.size() + width - 1) / width; trees > 0; --trees) {
    const Terms part = points.subspan(values.size(), (points.size() - values.size()) / trees);
    const Polynomial series = reciprocal_series(part, part.size() + f.size() - 1);
    descend_remainder_tree(middle_product(series, f, part.size()), part, values);
  }
  return values;
}

}  // namespace zeroword::workloads::csidh
