#include "host/tower/products.hpp"

#include "host/tower/templates.hpp"

namespace zeroword::tower {
namespace {

field::Part plain_products(const field::Plan& plan, int top_degree) {
  field::Part part{.functions = tower_text("plain_xi.c", plan, {})};
  for (const int degree : degrees_up_to(top_degree)) {
    const field::Values values = values_of_field(plan, degree);
    part.functions += tower_text("plain.c", plan, values);
    part.functions += tower_text(degree < 12 ? "plain_lower.c" : "plain_top.c", plan, values);
  }
  return part;
}

}  // namespace

field::Part product_part(const field::Plan& plan, const Choice& choice) {
  return plain_products(plan, choice.degree);
}

}  // namespace zeroword::tower
