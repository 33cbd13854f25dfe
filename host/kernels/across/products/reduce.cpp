// Montgomery reduction across lanes. A quotient limb costs a cross-lane instruction and a multiplication, and
// waits for the row before it. But limb i of t is worth t_i·M_i·r^(n−2) modulo p, for a constant M_i below p.
// So all but two of the n rows need no quotient, and none of those waits for another.
#include <algorithm>

#include "host/kernels/across/products/products.hpp"
#include "host/kernels/across/products/rows.hpp"

namespace zeroword::kernels::across::products {
namespace {

// column·mu modulo the radix.
Vector quotient_limb(const Arithmetic& arithmetic, Vector column) {
  Builder& builder = arithmetic.builder();
  const Layout& layout = arithmetic.layout();
  if (!layout.is_friendly()) {
    const Vector mu = builder.constant(layout.mu());
    column = builder.unit() == Unit::kSve ? builder.multiply_low(column, mu, Overflow::kWraps)
                                          : builder.multiply_add_low_52({}, column, mu, Overflow::kWraps);
  }
  return builder.low_bits(column, layout.radix());
}

// (sum + q·p)/r^limbs, for the q below r^limbs that leaves no remainder. In: sum ≤ max.
// A friendly prime adds q·(p + 1), and takes q off again by dropping the low limb.
Columns divide_by_radix(const Arithmetic& arithmetic, Rows& sum, const Integer& max, int limbs) {
  Builder& builder = arithmetic.builder();
  const Layout& layout = arithmetic.layout();
  const int width = arithmetic.width(), radix = layout.radix();
  const Columns multiplier = arithmetic.constant(layout.p() + (layout.is_friendly() ? 1 : 0));
  Vector incoming;  // what the column below passes up, repeated through the lanes
  Vector carry;     // of the latest column, in its lane
  for (int column = 0; column < limbs; ++column) {
    const int index = column / width, place = column % width;
    const Vector total = builder.add(arithmetic.repeated({sum.low(index)}, place), incoming);
    sum.add_row(quotient_limb(arithmetic, total), multiplier, column);
    carry = builder.shift_right(builder.add(sum.low(index), incoming), radix);
    incoming = arithmetic.repeated({builder.add(carry, sum.high(index))}, place);
  }
  const Integer result_max = (max + (power_of_two(limbs * radix) - 1) * layout.p()) >> (limbs * radix);
  const int size = (result_max.bits() + radix - 1) / radix;
  return arithmetic.bounded(
      arithmetic.add(sum.columns(limbs, size), arithmetic.window({carry}, (limbs - 1) % width, 1)), size,
      result_max);
}

}  // namespace

std::vector<Integer> residues(const Layout& layout) {
  std::vector<Integer> values;
  for (int i = 1; i <= layout.size() - 2; ++i)
    values.push_back((layout.r_inverse() << ((i + 1) * layout.radix())) % layout.p());
  return values;
}

Columns reduce_limb_by_limb(const Arithmetic& arithmetic, const Columns& t) {
  Rows sum(arithmetic, t.vectors);
  return divide_by_radix(arithmetic, sum, t.max, arithmetic.layout().size());
}

Columns reduce_with_residues(const Arithmetic& arithmetic, const Columns& t) {
  const Layout& layout = arithmetic.layout();
  const int count = std::max(layout.size() - 2, 0);
  const Columns low = arithmetic.multipliable(arithmetic.slice(t, 0, count));
  const Columns high =
      arithmetic.add(arithmetic.slice(t, count, t.size), arithmetic.slice(low, count, low.size));
  Rows sum(arithmetic, high.vectors);
  Integer max = std::min(high.max, t.max >> (count * layout.radix()));
  int column = 0;
  for (const Integer& residue : residues(layout)) {
    sum.add_row(arithmetic.repeated(low, column), arithmetic.constant(residue));
    max += residue * arithmetic.column_max(low.vectors, column++);
  }
  return divide_by_radix(arithmetic, sum, max, layout.size() - count);
}

}  // namespace zeroword::kernels::across::products
