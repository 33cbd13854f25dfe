/* Calls every function of a generated library named fp. The file that includes this one defines CALL(call),
 * which first makes secrets of r, a, b, bytes, k and mask. */
#include "fp.h"

static uint8_t bytes[4 * FP_LANES * FP_BYTES];
static const uint8_t public_exponent[3] = {0x6b, 0x00, 0xd5};
static int32_t symbols[FP_LANES];
static volatile fp_mask sink;

#define CALL_EVERY_FUNCTION(f)                        \
  do {                                                \
    static f##_t r, a[2], b[2];                       \
    uint32_t k = 12345;                               \
    fp_mask mask = 0;                                 \
    CALL(sink = f##_from_bytes(a, bytes));            \
    CALL(f##_set_small(a + 1, k));                    \
    CALL(f##_set_one(b));                             \
    CALL(f##_set_zero(b + 1));                        \
    CALL(f##_add(&r, a, b));                          \
    CALL(f##_sub(&r, a, b));                          \
    CALL(f##_neg(&r, a));                             \
    CALL(f##_half(&r, a));                            \
    CALL(f##_mul(&r, a, b));                          \
    CALL(f##_sqr(&r, a));                             \
    CALL(f##_sop(&r, a, b));                          \
    CALL(f##_mul_small(&r, a, k));                    \
    CALL(f##_canonical(&r, a));                       \
    CALL(f##_reduce(&r, (const f##_wide_t*)a));       \
    CALL(f##_inv(&r, a));                             \
    CALL(f##_pow(&r, a, bytes, 2));                   \
    CALL(sink = f##_sqrt(&r, a));                     \
    CALL(f##_legendre(symbols, a));                   \
    CALL(sink = f##_is_square(a));                    \
    CALL(sink = f##_is_zero(a));                      \
    CALL(sink = f##_is_equal(a, b));                  \
    CALL(f##_select(&r, a, b, mask));                 \
    CALL(f##_cswap(a, b, mask));                      \
    CALL(sink = f##_is_one(a));                       \
    CALL(f##_inv_batch(b, a, 2));                     \
    CALL(f##_inv_batch(a, a, 2));                     \
    CALL(f##_pow_vartime(&r, a, public_exponent, 3)); \
    CALL(sink = f##_from_bytes_be(a, bytes));         \
    CALL(f##_to_bytes_be(bytes, a));                  \
    CALL(f##_to_bytes(bytes, a));                     \
  } while (0)

#define CALL_THOSE_OF_FP_ALONE(f)                       \
  do {                                                  \
    static f##_t r, a, b;                               \
    uint32_t k = 0;                                     \
    fp_mask mask = 0;                                   \
    CALL(f##_unpack(&r, bytes, FP_BYTES));              \
    CALL(f##_reduce_bytes(&r, bytes, FP_BYTES + 1));    \
    CALL(f##_reduce_bytes_be(&r, bytes, FP_BYTES + 1)); \
    CALL(f##_pack(bytes, &a, FP_BYTES));                \
  } while (0)

#define CALL_THOSE_OF_FP2_ALONE(f) \
  do {                             \
    static f##_t r, a, b;          \
    uint32_t k = 0;                \
    fp_mask mask = 0;              \
    CALL(f##_conjugate(&r, &a));   \
  } while (0)
