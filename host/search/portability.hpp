// The headers of this folder are compiled by nvcc for the device, and by the host compiler once for each
// instruction set. So they hold plain data and inlined functions only: a function that is not inlined
// could be linked from a file built for instructions that the CPU lacks.
#pragma once

#ifdef __CUDACC__
#define ZEROWORD_INLINE __host__ __device__ __forceinline__
#else
#define ZEROWORD_INLINE inline __attribute__((always_inline))
#endif

// A GPU keeps an array in registers only where every index is a constant.
#if defined(__CUDA_ARCH__)
#define ZEROWORD_UNROLL _Pragma("unroll")
#define ZEROWORD_UNROLL_ON_DEVICE _Pragma("unroll")
#elif defined(__CUDACC__)
#define ZEROWORD_UNROLL
#define ZEROWORD_UNROLL_ON_DEVICE
#else
#define ZEROWORD_UNROLL _Pragma("GCC unroll 32")
#define ZEROWORD_UNROLL_ON_DEVICE _Pragma("GCC unroll 1")
#endif
