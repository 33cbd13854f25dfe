// OneLane's members over the vectors of the instruction set that this file is compiled for. The compiler's
// vector types give the same operators as scalars, and intrinsics add the few that have none.
#pragma once

#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

#include "host/search/sample/words.hpp"

namespace zeroword::sample {

template <class Tag>  // local to the file that is compiled, so that instruction sets share no symbol
struct VectorLanes {
#if defined(__AVX512F__)
  static constexpr int kWidth = 8;
  using Word = std::uint64_t __attribute__((vector_size(64)));
  using Real = double __attribute__((vector_size(64)));
  using Mask = std::int64_t __attribute__((vector_size(64)));

  static ZEROWORD_INLINE Word multiply_halves(Word a, Word b) {
    return Word(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
  }
  static ZEROWORD_INLINE Real plus_product(Real base, Real a, Real b) { return _mm512_fmadd_pd(a, b, base); }
  static ZEROWORD_INLINE Real minus_product(Real base, Real a, Real b) {
    return _mm512_fnmadd_pd(a, b, base);
  }
  static ZEROWORD_INLINE bool any(Mask mask) {
    return _mm512_test_epi64_mask(__m512i(mask), __m512i(mask)) != 0;
  }
#elif defined(__AVX2__)
  static constexpr int kWidth = 4;
  using Word = std::uint64_t __attribute__((vector_size(32)));
  using Real = double __attribute__((vector_size(32)));
  using Mask = std::int64_t __attribute__((vector_size(32)));

  static ZEROWORD_INLINE Word multiply_halves(Word a, Word b) {
    return Word(_mm256_mul_epu32(__m256i(a), __m256i(b)));
  }
  static ZEROWORD_INLINE Real plus_product(Real base, Real a, Real b) { return _mm256_fmadd_pd(a, b, base); }
  static ZEROWORD_INLINE Real minus_product(Real base, Real a, Real b) {
    return _mm256_fnmadd_pd(a, b, base);
  }
  static ZEROWORD_INLINE bool any(Mask mask) { return _mm256_movemask_pd(__m256d(mask)) != 0; }
#else
  static constexpr int kWidth = 2;
  using Word = uint64x2_t;
  using Real = float64x2_t;
  using Mask = decltype(Real{} < Real{});

  static ZEROWORD_INLINE Word multiply_halves(Word a, Word b) {
    return vmull_u32(vmovn_u64(a), vmovn_u64(b));
  }
  static ZEROWORD_INLINE Real plus_product(Real base, Real a, Real b) { return vfmaq_f64(base, a, b); }
  static ZEROWORD_INLINE Real minus_product(Real base, Real a, Real b) { return vfmsq_f64(base, a, b); }
  static ZEROWORD_INLINE bool any(Mask mask) { return vmaxvq_u32(uint32x4_t(mask)) != 0; }
#endif

  static constexpr int kChains = 4;

  static ZEROWORD_INLINE Real as_real(Word bits) { return Real(bits); }
  static ZEROWORD_INLINE Word as_word(Real value) { return Word(value); }
  static ZEROWORD_INLINE Real keep(Mask mask, Real value) { return Real(Word(mask) & Word(value)); }
  static ZEROWORD_INLINE Mask both(Mask a, Mask b) { return a & b; }
  static ZEROWORD_INLINE Mask either(Mask a, Mask b) { return a | b; }
};

}  // namespace zeroword::sample
