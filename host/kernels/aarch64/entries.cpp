#include "host/kernels/families.hpp"

namespace zeroword::kernels {

void add_aarch64_targets(std::vector<Target>& /*table*/) {}

void add_aarch64_recipes(RecipeTable& /*table*/) {}

}  // namespace zeroword::kernels
