#include "host/primality/lucas.hpp"

#include "host/primality/montgomery.hpp"

namespace zeroword {

Integer lucas_v(const Integer& trace, const Integer& k, const Integer& n) {
  MontgomeryRing ring(n);
  const MontgomeryRing::Element first = ring.element(trace), two = ring.element(2);
  // V_i and V_(i+1), by V_2i = V_i² − 2 and V_(2i+1) = V_i·V_(i+1) − V_1.
  MontgomeryRing::Element value = two, next = first;
  const int doublings = k.trailing_zeros();
  for (int bit = k.bits() - 1; bit >= 0; --bit) {
    // The low zero bits, half of all for 2^x·m, have no more use for V_(i+1).
    const bool is_set = bit >= doublings && k.bit(bit);
    if (bit >= doublings) {
      MontgomeryRing::Element& odd = is_set ? value : next;
      ring.multiply(odd, value, next);
      ring.subtract(odd, first);
    }
    MontgomeryRing::Element& even = is_set ? next : value;
    ring.multiply(even, even, even);
    ring.subtract(even, two);
  }
  return ring.value(value);
}

}  // namespace zeroword
