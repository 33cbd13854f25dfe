#include "cuda/devices.hpp"

#include "cuda/search_engine.hpp"

namespace zeroword::cuda {

DeviceSurvey find_devices() {
  int driver = 0, count = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    return {{}, "no NVIDIA driver is installed"};
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    return {{}, std::string("CUDA reports: ") + cudaGetErrorString(status)};
  }
  DeviceSurvey survey{{}, "CUDA finds no GPU"};
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    const bool named = cudaGetDeviceProperties(&properties, ordinal) == cudaSuccess;
    survey.devices.push_back(std::make_shared<GpuDevice>(ordinal, named ? properties.name : "unknown GPU"));
  }
  return survey;
}

}  // namespace zeroword::cuda
