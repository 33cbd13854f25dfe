#include "host/kernels/across/across.hpp"

namespace zeroword::kernels::across {

void add_product_recipes(RecipeTable& /*table*/) {}

}  // namespace zeroword::kernels::across
