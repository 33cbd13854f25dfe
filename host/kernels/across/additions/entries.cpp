#include "host/kernels/across/across.hpp"

namespace zeroword::kernels::across {

void add_addition_recipes(RecipeTable& /*table*/) {}

}  // namespace zeroword::kernels::across
