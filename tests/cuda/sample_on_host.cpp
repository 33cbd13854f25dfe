// The CUDA sampler's source under the host compiler: see cuda/runtime.hpp.
#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#endif
#include "cuda/sample_engine.cu"
