// What device code needs in order to compile for the host: CUDA's keywords, and a model of PTX's carry flag.
// It shows that the text is right as PTX's manual defines it, and nothing about a real GPU.
#pragma once

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)
#define ZEROWORD_PTX
#define PTX_WIDE_REGISTER "+r"
#define __device__
#define __global__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(threads)

static struct {
  uint32_t x;
} blockIdx, blockDim, threadIdx;

// On the hardware a borrow is an inverted carry, so code must not read one as the other.
static enum { kNoFlag, kCarryFlag, kBorrowFlag } flag_kind;
static uint32_t flag;

static uint32_t ptx_step(uint32_t a, uint32_t b, bool adds, bool reads, bool writes) {
  const auto kind = adds ? kCarryFlag : kBorrowFlag;
  if (reads && flag_kind != kind) __builtin_trap();
  const uint64_t term = (uint64_t)b + (reads ? flag : 0), exact = adds ? a + term : a - term;
  if (writes) {
    flag = exact >> 32 & 1;
    flag_kind = kind;
  }
  return (uint32_t)exact;
}

#define PTX_FORM(in, out, reads, writes)                                                                    \
  static uint32_t ptx_add##in##out(uint32_t a, uint32_t b) { return ptx_step(a, b, true, reads, writes); }  \
  static uint32_t ptx_sub##in##out(uint32_t a, uint32_t b) { return ptx_step(a, b, false, reads, writes); } \
  static uint32_t ptx_mad##in##_lo##out(uint32_t a, uint32_t b, uint32_t c) {                               \
    return ptx_step(a * b, c, true, reads, writes);                                                         \
  }                                                                                                         \
  static uint32_t ptx_mad##in##_hi##out(uint32_t a, uint32_t b, uint32_t c) {                               \
    return ptx_step((uint64_t)a * b >> 32, c, true, reads, writes);                                         \
  }
PTX_FORM(, , false, false)
PTX_FORM(, _cc, false, true)
PTX_FORM(c, , true, false)
PTX_FORM(c, _cc, true, true)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static uint32_t ptx_select(uint32_t bit, uint32_t a, uint32_t b) { return bit != 0 ? a : b; }
static uint32_t ptx_hidden(uint32_t value) { return value; }

#ifndef ZEROWORD_NO_ENTRY
extern "C" void entry(const uint8_t* in, uint8_t* out, uint32_t count);

extern "C" void run_grid(uint32_t blocks, uint32_t threads, const uint8_t* in, uint8_t* out, uint32_t count) {
  blockDim.x = threads;
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
    for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x) {
      flag_kind = kNoFlag;
      entry(in, out, count);
    }
  }
}
#endif
