#include "cuda/arithmetic/driver.hpp"

#include <fmt/core.h>

#include "cuda/arithmetic/shared_object.hpp"

namespace zeroword::cuda {

Driver::Driver() {
  const SharedObject library("ZEROWORD_CUDA_DRIVER", {"libcuda.so.1"}, "no NVIDIA driver is installed");
  int (*start)(unsigned flags) = nullptr;
  int (*get_version)(int* version) = nullptr;
  library.bind(start, "cuInit");
  library.bind(get_version, "cuDriverGetVersion");
  library.bind(error_string, "cuGetErrorString");
  library.bind(device_get, "cuDeviceGet");
  library.bind(device_name, "cuDeviceGetName");
  library.bind(device_attribute, "cuDeviceGetAttribute");
  library.bind(context_retain, "cuDevicePrimaryCtxRetain");
  library.bind(context_release, "cuDevicePrimaryCtxRelease_v2");
  library.bind(context_set, "cuCtxSetCurrent");
  library.bind(module_load, "cuModuleLoadData");
  library.bind(module_unload, "cuModuleUnload");
  library.bind(module_function, "cuModuleGetFunction");
  library.bind(device_allocate, "cuMemAlloc_v2");
  library.bind(device_free, "cuMemFree_v2");
  library.bind(pinned_allocate, "cuMemHostAlloc");
  library.bind(pinned_free, "cuMemFreeHost");
  library.bind(stream_create, "cuStreamCreate");
  library.bind(stream_destroy, "cuStreamDestroy_v2");
  library.bind(stream_wait, "cuStreamSynchronize");
  library.bind(upload, "cuMemcpyHtoDAsync_v2");
  library.bind(download, "cuMemcpyDtoHAsync_v2");
  library.bind(launch, "cuLaunchKernel");

  constexpr int kNoDevice = 100;
  const int status = start(0);
  if (status == kNoDevice) throw Error("CUDA finds no GPU");
  check(status, "start");
  check(get_version(&version), "state its driver's version");
}

void Driver::check(int status, const char* action) const {
  if (status == 0) return;
  const char* text = nullptr;
  error_string(status, &text);
  throw Error(fmt::format("the GPU failed to {}: {} (CUDA error {})", action,
                          text != nullptr ? text : "unknown cause", status));
}

}  // namespace zeroword::cuda
