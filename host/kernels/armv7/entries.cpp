#include "host/kernels/families.hpp"

namespace zeroword::kernels {

void add_armv7_targets(std::vector<Target>& /*table*/) {}

void add_armv7_recipes(RecipeTable& /*table*/) {}

}  // namespace zeroword::kernels
