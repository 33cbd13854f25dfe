#include "host/kernels/families.hpp"

namespace zeroword::kernels {

void add_arm_lanes_targets(std::vector<Target>& /*table*/) {}

}  // namespace zeroword::kernels
