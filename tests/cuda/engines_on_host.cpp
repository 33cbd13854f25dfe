// The host side of the CUDA engines, for emulated_runtime.hpp.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#include "cuda/sample_engine.cu"
#include "cuda/search_engine.cu"
