#include "host/kernels/families.hpp"

namespace zeroword::kernels {

void add_armv7_neon_targets(std::vector<Target>& /*table*/) {}

void add_armv7_neon_recipes(RecipeTable& /*table*/) {}

}  // namespace zeroword::kernels
