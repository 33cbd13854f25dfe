/* Calls every function of a generated library named fp on values that Valgrind takes for undefined, so that it
 * reports each branch and address that depends on one. Then it leaks on purpose, to show that it would.
 * Prints the number of reports for the library, for a branch, and for an index. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "fp.h"

static uint8_t bytes[4 * FP_LANES * FP_BYTES];
static int32_t symbols[FP_LANES];
static volatile fp_mask sink;

#define SECRET(value) VALGRIND_MAKE_MEM_UNDEFINED(&(value), sizeof(value))
/* Fresh secrets for each call, in case one before it gave a constant. */
#define CALL(call) (SECRET(r), SECRET(a), SECRET(b), SECRET(bytes), SECRET(k), SECRET(mask), call)

#define CALL_EVERY_FUNCTION(f)                   \
  do {                                           \
    static f##_t r, a[2], b[2];                  \
    uint32_t k = 12345;                          \
    fp_mask mask = 0;                            \
    CALL(sink = f##_from_bytes(a, bytes));       \
    CALL(f##_set_small(a + 1, k));               \
    CALL(f##_set_one(b));                        \
    CALL(f##_set_zero(b + 1));                   \
    CALL(f##_add(&r, a, b));                     \
    CALL(f##_sub(&r, a, b));                     \
    CALL(f##_neg(&r, a));                        \
    CALL(f##_half(&r, a));                       \
    CALL(f##_mul(&r, a, b));                     \
    CALL(f##_sqr(&r, a));                        \
    CALL(f##_sop(&r, a, b));                     \
    CALL(f##_mul_small(&r, a, k));               \
    CALL(f##_canonical(&r, a));                  \
    CALL(f##_reduce(&r, (const f##_wide_t *)a));       \
    CALL(f##_inv(&r, a));                        \
    CALL(f##_pow(&r, a, bytes, 2));              \
    CALL(sink = f##_sqrt(&r, a));                \
    CALL(f##_legendre(symbols, a));              \
    CALL(sink = f##_is_square(a));               \
    CALL(sink = f##_is_zero(a));                 \
    CALL(sink = f##_is_equal(a, b));             \
    CALL(f##_select(&r, a, b, mask));            \
    CALL(f##_cswap(a, b, mask));                 \
    CALL(f##_to_bytes(bytes, a));                \
  } while (0)

#define CALL_THOSE_OF_FP_ALONE(f)          \
  do {                                     \
    static f##_t r, a, b;                  \
    uint32_t k = 0;                        \
    fp_mask mask = 0;                      \
    CALL(f##_unpack(&r, bytes, FP_BYTES)); \
    CALL(f##_pack(bytes, &a, FP_BYTES));   \
  } while (0)

static unsigned new_reports(void) {
  static unsigned seen;
  const unsigned count = VALGRIND_COUNT_ERRORS - seen;
  seen += count;
  return count;
}

int main(void) {
  static volatile fp_mask table[256];
  static fp_t secret, square;

  memset(bytes, 0x01, sizeof bytes);
  CALL_EVERY_FUNCTION(fp);
  CALL_THOSE_OF_FP_ALONE(fp);
  CALL_EVERY_FUNCTION(fp2);
  printf("%u ", new_reports());

  /* The secret passes through the library, which must not lose track of it. */
  SECRET(secret);
  fp_sqr(&square, &secret);
  if (fp_is_zero(&square)) sink = 1;
  printf("%u ", new_reports());
  fp_to_bytes(bytes, &square);
  sink = table[bytes[0]];
  printf("%u\n", new_reports());
  return 0;
}
