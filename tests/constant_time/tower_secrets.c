/* Calls every function of a generated tower named fp, up to Fp12 or Fp24, on values that Valgrind takes for
 * undefined. Prints the number of reports for the library, and for a branch on one of its results. */
#include <stdio.h>
#include <valgrind/memcheck.h>

#include "fp.h"

static fp_t r[24], a[24], b[24];
static uint8_t bytes[24 * FP_LANES * FP_BYTES];
static uint32_t k;
static volatile fp_mask sink;

#define SECRET(value) VALGRIND_MAKE_MEM_UNDEFINED(&(value), sizeof(value))
#define CALL(call) (SECRET(r), SECRET(a), SECRET(b), SECRET(bytes), SECRET(k), call)
#define R ((void *)r)
#define A ((const void *)a)
#define B ((const void *)b)

#define CALL_THOSE_OF_EVERY_FIELD(f)    \
  CALL(sink = f##_from_bytes(R, bytes)); \
  CALL(f##_to_bytes(bytes, A));         \
  CALL(f##_set_zero(R));                \
  CALL(f##_set_one(R));                 \
  CALL(f##_add(R, A, B));               \
  CALL(f##_sub(R, A, B));               \
  CALL(f##_neg(R, A));                  \
  CALL(f##_half(R, A));                 \
  CALL(f##_mul(R, A, B));               \
  CALL(f##_mul_small(R, A, k));         \
  CALL(f##_mul_fp(R, A, B));            \
  CALL(f##_sqr(R, A));                  \
  CALL(f##_inv(R, A));                  \
  CALL(f##_frobenius(R, A, 3));         \
  CALL(f##_conjugate(R, A));            \
  CALL(sink = f##_is_zero(A));          \
  CALL(sink = f##_is_equal(A, B));      \
  CALL(f##_select(R, A, B, k))

#define CALL_LOWER(f)             \
  CALL_THOSE_OF_EVERY_FIELD(f);   \
  CALL(f##_mul_nonresidue(R, A)); \
  CALL(f##_mul_sparse(R, A, B))

#define CALL_TOP(f)              \
  CALL_THOSE_OF_EVERY_FIELD(f);  \
  CALL(f##_mul_line_d(R, A, B)); \
  CALL(f##_mul_line_m(R, A, B)); \
  CALL(f##_compressed_sqr(R, A)); \
  CALL(f##_cyclotomic_sqr(R, A))

int main(void) {
  unsigned reports;
  CALL(fp2_mul_nonresidue(R, A));
  CALL(fp2_mul_fp(R, A, B));
#ifdef FP12_BYTES
  CALL_LOWER(fp6);
  CALL_TOP(fp12);
#else
  CALL_LOWER(fp4);
  CALL_LOWER(fp8);
  CALL_TOP(fp24);
#endif
  reports = VALGRIND_COUNT_ERRORS;

  /* The secret passes through a product, which must not lose track of it. */
  fp_set_zero(r);
#ifdef FP12_BYTES
  fp12_mul(R, A, B);
#else
  fp24_mul(R, A, B);
#endif
  if (fp_is_zero(r)) sink = 1;
  printf("%u %u\n", reports, VALGRIND_COUNT_ERRORS - reports);
  return 0;
}
