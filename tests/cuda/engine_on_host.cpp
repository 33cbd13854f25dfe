// The CUDA engine's source under the host compiler: see cuda/runtime.hpp.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#include "cuda/search_engine.cu"
