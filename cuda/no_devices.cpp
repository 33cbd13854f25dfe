#include "cuda/devices.hpp"

namespace zeroword::cuda {

DeviceSurvey find_devices() { return {{}, "this build has no CUDA engines, which need nvcc 12 or later"}; }

}  // namespace zeroword::cuda
