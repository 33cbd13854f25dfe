#pragma once

#include "host/search/device.hpp"

namespace zeroword::cuda {

// The CUDA devices of this machine. Without nvcc at build time, a driver or a GPU: none, and the reason.
DeviceSurvey find_devices();

}  // namespace zeroword::cuda
