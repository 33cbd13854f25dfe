#include "host/codegen/recipes/field.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "host/codegen/recipes/merged.hpp"
#include "host/codegen/recipes/pseudo_mersenne.hpp"

namespace zeroword::codegen {
namespace {

Wide plus(Steps& steps, Wide a, const Wide& b) {
  steps.add(a, b);
  return a;
}

Wide times(Steps& steps, const Wide& a, const Wide& b) {
  Wide product;
  steps.add_block(product, a, b);
  return product;
}

// Barrett's reduction, for a number that is longer than p by a limb or two. Out: below 2p.
Wide remove_multiple_of_p(Steps& steps, const Layout& layout, Wide number) {
  const Stage stage = steps.stage("Barrett reduction");
  steps.normalise(number);
  // A larger scale is only more exact, and that of a whole word needs no shift.
  const int cut = layout.p().bits() - 2;
  const int scale = std::max(number.max().bits() - cut + 1, layout.radix() == 64 ? 64 : 0);
  const Wide reciprocal = steps.constant(power_of_two(cut + scale) / layout.p());
  const Wide quotient = steps.shift_right(times(steps, steps.shift_right(number, cut), reciprocal), scale);
  // q·p is q·(p + 1) − q, and the low limbs of p + 1 cost no product.
  const bool takes_successor = layout.radix() == 64 && layout.friendly_limbs() >= 3;
  if (takes_successor) steps.add(number, quotient);
  const Wide modulus = steps.constant(takes_successor ? layout.p() + 1 : layout.p());
  Wide rest = steps.subtract_exact(std::move(number), times(steps, quotient, modulus));
  // Cutting the number loses under 2^cut/p ≤ 1/2 of the quotient, rounding the reciprocal under
  // number/2^(cut + scale) < 1/2, and rounding the quotient under 1.
  steps.limit(rest, layout.p() * 2 - 1);
  return rest;
}

// A trial subtraction holds a number twice, which takes more registers than there are beyond six limbs. A
// fold holds it once, and keeps the residue in either form.
Wide sum_to_element(Steps& steps, const Layout& layout, Wide number) {
  if (layout.radix() == 64 && layout.size() > 6 && layout.is_lazy() && layout.c().bits() <= 32 &&
      is_pseudo_mersenne(layout.p())) {
    number = fold_below_2p(steps, layout, std::move(number));
  }
  return to_element(steps, layout, std::move(number));
}

// The same residue below R, where it can be multiplied.
Wide to_operand(Steps& steps, const Layout& layout, Wide number) {
  return number.size() > layout.size() ? to_element(steps, layout, std::move(number)) : number;
}

// −a, without the conditional step: of an element, it may equal the element limit.
Wide negated(Steps& steps, const Layout& layout, const Wide& a) {
  const Stage stage = steps.stage("negation");
  const Integer& limit = layout.element_limit();
  return steps.subtract_exact(steps.constant((a.max() / limit + 1) * limit), a);
}

// Where the fold needs no subtraction after it, the carries then move once instead of twice.
Wide difference_of(Steps& steps, const Layout& layout, const Wide& a, const Wide& b) {
  if (!layout.is_plain() || !layout.is_lazy() || !steps.delays_carries())
    return steps.subtract_modulo(a, b, layout.element_limit());
  return to_element(steps, layout, plus(steps, steps.negate_modulo(b, layout.p()), a));
}

Wide times_nonresidue(Steps& steps, const Layout& layout, const Wide& a) {
  const int n = layout.nonresidue();
  if (n == -1) return negated(steps, layout, a);
  const Wide factor = steps.constant(std::abs(n));
  return to_operand(steps, layout, times(steps, factor, n < 0 ? negated(steps, layout, a) : a));
}

// Whatever the order of the work, Montgomery's result is (t + q·p)/R for some q below R.
Wide reduced_to_element(Steps& steps, const Layout& layout, Wide result, const Integer& largest_t) {
  if (!layout.is_plain())
    steps.limit(result, (largest_t + (power_of_two(layout.r_bits()) - 1) * layout.p()) >> layout.r_bits());
  result = to_element(steps, layout, std::move(result));
  steps.normalise(result);
  return result;
}

Wide sum_of(Steps& steps, const Layout& layout, const SumOfProducts& sum, const std::vector<Term>& terms) {
  return reduced_to_element(steps, layout, sum(steps, layout, terms), largest_sum(terms));
}

}  // namespace

Wide to_element(Steps& steps, const Layout& layout, Wide number) {
  const Integer& limit = layout.element_limit();
  // With carry flags, one subtraction is shorter than a fold.
  if (layout.is_plain() && (steps.delays_carries() || number.max() >= limit * 2))
    number = fold_below_2p(steps, layout, std::move(number));
  if (number.max() >= limit * 8) number = remove_multiple_of_p(steps, layout, std::move(number));
  for (const int multiple : {4, 2, 1})
    number = steps.subtract_if_possible(std::move(number), limit * multiple);
  return number;
}

Results field_add(Steps& steps, const Layout& layout, Operands in) {
  return {sum_to_element(steps, layout, plus(steps, in[0], in[1]))};
}

Results field_sub(Steps& steps, const Layout& layout, Operands in) {
  return {difference_of(steps, layout, in[0], in[1])};
}

Results field_neg(Steps& steps, const Layout& layout, Operands in) {
  return {difference_of(steps, layout, {}, in[0])};
}

Results field_half(Steps& steps, const Layout& layout, Operands in) {
  Wide a = in[0];
  const Wide even = plus(steps, a, steps.masked(steps.constant(layout.p()), steps.low_bit(a)));
  return {steps.shift_right(even, 1)};
}

Results field_mul_small(Steps& steps, const Layout& layout, Operands in) {
  return {sum_to_element(steps, layout, times(steps, in[1], in[0]))};
}

Results field_canonical(Steps& steps, const Layout& layout, Operands in) {
  return {steps.subtract_if_possible(in[0], layout.p())};
}

Results field_mul(Steps& steps, const Layout& layout, Operands in, const SumOfProducts& sum) {
  return {sum_of(steps, layout, sum, {{in[0], in[1]}})};
}

Results field_sqr(Steps& steps, const Layout& layout, Operands in, const SumOfProducts& sum) {
  return {sum_of(steps, layout, sum, {square_of(in[0])})};
}

Results field_sop(Steps& steps, const Layout& layout, Operands in, const SumOfProducts& sum) {
  std::vector<Term> terms(in.size() / 2);
  for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = {in[i], in[terms.size() + i]};
  return {sum_of(steps, layout, sum, terms)};
}

Results fp2_mul(Steps& steps, const Layout& layout, Operands in, const SumOfProducts& sum) {
  const Wide &a0 = in[0], &a1 = in[1], &b0 = in[2], &b1 = in[3];
  Wide real = sum_of(steps, layout, sum, {{a0, b0}, {a1, times_nonresidue(steps, layout, b1)}});
  return {std::move(real), sum_of(steps, layout, sum, {{a0, b1}, {a1, b0}})};
}

Results fp2_sqr(Steps& steps, const Layout& layout, Operands in, const SumOfProducts& sum) {
  const Wide &a0 = in[0], &a1 = in[1];
  Wide real;
  if (layout.nonresidue() == -1) {
    const Wide difference = to_operand(steps, layout, plus(steps, negated(steps, layout, a1), a0));
    real = sum_of(steps, layout, sum, {{to_operand(steps, layout, plus(steps, a0, a1)), difference}});
  } else {
    real = sum_of(steps, layout, sum, {square_of(a0), {a1, times_nonresidue(steps, layout, a1)}});
  }
  return {std::move(real),
          sum_of(steps, layout, sum, {{to_operand(steps, layout, plus(steps, a0, a0)), a1}})};
}

// With k = (a0 + a1)·b0: the real part is k + a1·(β·b1 − b0), and the imaginary part k + a0·(b1 − b0).
Results fp2_mul_sharing(Steps& steps, const Layout& layout, Operands in, Multiplication multiply, int block) {
  const Wide &a0 = in[0], &a1 = in[1], &b0 = in[2], &b1 = in[3];
  Wide shared = multiply(steps, std::array{Term{b0, plus(steps, a0, a1)}});
  steps.normalise(shared);
  const auto part = [&](const Wide& a, Wide b) {
    const std::array terms{Term{a, to_operand(steps, layout, std::move(b))}};
    return reduced_to_element(steps, layout, merge_onto(steps, layout, shared, terms, block),
                              shared.max() + largest_sum(terms));
  };
  const Wide minus_b0 = negated(steps, layout, b0);
  Wide real = part(a1, plus(steps, minus_b0, times_nonresidue(steps, layout, b1)));
  return {std::move(real), part(a0, plus(steps, minus_b0, b1))};
}

Results fp2_mul_lazily(Steps& steps, const Layout& layout, Operands in, Multiplication multiply,
                       Reduction reduce) {
  const Wide &a0 = in[0], &a1 = in[1], &b0 = in[2], &b1 = in[3];
  const auto product = [&](const Wide& a, const Wide& b) {
    Wide result = multiply(steps, std::array{Term{a, b}});
    steps.normalise(result);
    return result;
  };
  const auto reduced = [&](const Wide& t) {
    return reduced_to_element(steps, layout, reduce(steps, layout, t), t.max());
  };
  const Wide t0 = product(a0, b0), t1 = product(a1, b1);
  const Wide a_sum = plus(steps, a0, a1), b_sum = plus(steps, b0, b1);
  Wide t2 = steps.subtract_exact(steps.subtract_exact(product(a_sum, b_sum), t0), t1);
  // What is left is a0·b1 + a1·b0.
  steps.limit(t2, a0.max() * b1.max() + a1.max() * b0.max());
  Wide imaginary = reduced(t2);
  if (layout.nonresidue() == -1) {
    const Integer multiple = (layout.is_plain() ? layout.element_limit() : layout.p()) << layout.width();
    return {reduced(steps.subtract_modulo(t0, t1, multiple)), std::move(imaginary)};
  }
  Wide scaled = times(steps, steps.constant(std::abs(layout.nonresidue())), t1);
  if (layout.nonresidue() > 0) return {reduced(plus(steps, t0, scaled)), std::move(imaginary)};
  // A multiple of p·2^width leaves the low half alone.
  steps.normalise(scaled);
  const Integer unit = layout.p() << layout.width();
  const Wide negative = steps.subtract_exact(steps.constant((scaled.max() / unit + 1) * unit), scaled);
  return {reduced(plus(steps, negative, t0)), std::move(imaginary)};
}

}  // namespace zeroword::codegen
