#include "host/codegen/library/division_steps.hpp"

#include <fmt/core.h>

#include <vector>

#include "host/codegen/library/initialiser.hpp"
#include "host/codegen/library/templates.hpp"

namespace zeroword::field {

std::string signed_digits_initialiser(Integer value, int bits, int count) {
  std::vector<std::string> items;
  for (int i = 1; i < count; ++i) {
    const Integer rest = (value + power_of_two(bits - 1)) >> bits;
    items.push_back((value - (rest << bits)).decimal());
    value = rest;
  }
  items.push_back(value.decimal());
  return initialiser(items, bits > 32 ? 4 : 8, "    ");
}

std::string lane_inversion_text(const std::string& name, const ElementFormat& format) {
  const Integer& p = format.p;
  const Integer word = power_of_two(format.scalar_bits);
  Values values{{"SCALAR_BITS", std::to_string(format.scalar_bits)},
                {"P_INVERSE", (p % word).inverse_mod(word).hex()}};
  // The C compiler decides between two widths of a digit.
  for (const int bits : {30, 60}) {
    const int digits = (p.bits() - 1) / bits + 1;
    const Integer factor = (power_of_two(bits * (digits - 1)).inverse_mod(p) << (3 * format.r_bits)) % p;
    values[fmt::format("MODULUS_{}", bits)] = signed_digits_initialiser(p, bits, digits);
    values[fmt::format("INVERSE_FACTOR_{}", bits)] = limbs_initialiser(factor, format.radix, format.limbs);
  }
  return fill_template("divsteps.c", name, values) + fill_template("inverse.c", name, values);
}

}  // namespace zeroword::field
