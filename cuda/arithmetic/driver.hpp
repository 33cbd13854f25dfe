// The part of CUDA's driver API that arithmetic uses, declared here so that building it needs no toolkit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace zeroword::cuda {

using DeviceAddress = std::uint64_t;

// Each function returns 0 for success. A context, module, function or stream is a void*.
struct Driver {
  // Loads $ZEROWORD_CUDA_DRIVER or libcuda.so.1, and starts it. Throws Error, with the cause.
  Driver();
  // Throws Error for any status but 0. `action` completes "the GPU failed to".
  void check(int status, const char* action) const;

  int version = 0;  // 13000 for CUDA 13.0

  int (*error_string)(int status, const char** text) = nullptr;
  int (*device_get)(int* device, int ordinal) = nullptr;
  int (*device_name)(char* name, int size, int device) = nullptr;
  int (*device_attribute)(int* value, int attribute, int device) = nullptr;
  int (*context_retain)(void** context, int device) = nullptr;
  int (*context_release)(int device) = nullptr;
  int (*context_set)(void* context) = nullptr;
  int (*module_load)(void** module, const void* image) = nullptr;
  int (*module_unload)(void* module) = nullptr;
  int (*module_function)(void** function, void* module, const char* name) = nullptr;
  int (*device_allocate)(DeviceAddress* address, std::size_t bytes) = nullptr;
  int (*device_free)(DeviceAddress address) = nullptr;
  int (*pinned_allocate)(void** address, std::size_t bytes, unsigned flags) = nullptr;
  int (*pinned_free)(void* address) = nullptr;
  int (*stream_create)(void** stream, unsigned flags) = nullptr;
  int (*stream_destroy)(void* stream) = nullptr;
  int (*stream_wait)(void* stream) = nullptr;
  int (*upload)(DeviceAddress to, const void* from, std::size_t bytes, void* stream) = nullptr;
  int (*download)(void* to, DeviceAddress from, std::size_t bytes, void* stream) = nullptr;
  int (*launch)(void* function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, unsigned threads_x,
                unsigned threads_y, unsigned threads_z, unsigned shared_bytes, void* stream, void** arguments,
                void** extra) = nullptr;
};

}  // namespace zeroword::cuda
