#include "host/codegen/library/conveniences.hpp"

#include "host/codegen/library/api.hpp"
#include "host/codegen/library/initialiser.hpp"
#include "host/codegen/library/templates.hpp"

namespace zeroword::field {

std::string conveniences_text(const Plan& plan) {
  const codegen::Layout& layout = plan.layout;
  const Integer &p = layout.p(), r = power_of_two(layout.r_bits()) % p;
  std::string text =
      fill_template("conveniences.c", plan.name,
                    {{"ONE", limbs_initialiser(r, layout.radix(), layout.size(), plan.target->lanes)},
                     {"MODULUS_BYTES", limbs_initialiser(p, 8, (p.bits() + 7) / 8)}});
  for (const int degree : {1, 2}) {
    text += fill_template("field_conveniences.c", plan.name,
                          {{"FIELD", field_name(plan, degree)}, {"DEGREE", std::to_string(degree)}});
  }
  return text;
}

}  // namespace zeroword::field
