/* Uses every name that the manual of release 0.1.0 gives for Fp and Fp2, and no later one: do not bring it up to
 * date. A line names a field and has two of its elements for each lane. The answer is a word for each result. */
#include "fp.h"
#include "lines.h"

static void print_mask(fp_mask mask) {
  for (int j = 0; j < FP_LANES; j++) printf("%02x", (unsigned)FP_LANE(mask, j));
  printf(" ");
}

#define DEFINE_ANSWER(f, size)                                              \
  static void f##_print(const f##_t *a) {                                   \
    uint8_t bytes[FP_LANES * (size)];                                       \
    f##_to_bytes(bytes, a);                                                 \
    print_bytes(bytes, sizeof bytes);                                       \
    printf(" ");                                                            \
  }                                                                         \
                                                                            \
  static void f##_answer(void) {                                            \
    f##_t r, x[2], y[2], *a = x, *b = x + 1;                                \
    int32_t symbols[FP_LANES];                                              \
    fp_mask has_root;                                                       \
    print_mask(f##_from_bytes(a, first));                                   \
    print_mask(f##_from_bytes(b, second));                                  \
    y[0] = *b, y[1] = *b;                                                   \
    f##_set_zero(&r), f##_print(&r);                                        \
    f##_set_one(&r), f##_print(&r);                                         \
    f##_set_small(&r, 4000000000u), f##_print(&r);                          \
    f##_add(&r, a, b), f##_print(&r);                                       \
    f##_sub(&r, a, b), f##_print(&r);                                       \
    f##_mul(&r, a, b), f##_print(&r);                                       \
    f##_neg(&r, a), f##_print(&r);                                          \
    f##_half(&r, a), f##_print(&r);                                         \
    f##_sqr(&r, a), f##_print(&r);                                          \
    f##_inv(&r, a), f##_print(&r);                                          \
    f##_mul_small(&r, a, 4000000000u), f##_print(&r);                       \
    f##_sop(&r, x, y), f##_print(&r);                                       \
    f##_pow(&r, a, second, size), f##_print(&r);                            \
    f##_canonical(&r, a), f##_print(&r);                                    \
    print_mask(f##_is_square(a));                                           \
    f##_legendre(symbols, a);                                               \
    for (int j = 0; j < FP_LANES; j++) printf("%02x", (uint8_t)symbols[j]); \
    printf(" ");                                                            \
    print_mask(f##_is_zero(a));                                             \
    print_mask(f##_is_equal(a, b));                                         \
    has_root = f##_sqrt(&r, a);                                             \
    print_mask(has_root);                                                   \
    f##_sqr(y, &r), f##_print(y);                                           \
    f##_select(y, a, b, has_root), f##_print(y);                            \
    f##_cswap(a, b, FP_TRUE), f##_print(a);                                 \
    f##_print(&r);                                                          \
  }

DEFINE_ANSWER(fp, FP_BYTES)
DEFINE_ANSWER(fp2, FP2_BYTES)

/* The first bytes go into limbs, and come back from them; and then their quotient by R does. */
static void answer_for_limbs(void) {
  fp_t a;
  fp2_t r;
  static fp2_wide_t pair;
  fp_wide_t *wide = &pair.im;
  uint8_t bytes[FP_LANES * FP_BYTES];
  fp_unpack(&a, first, FP_BYTES);
  for (int i = 0; i < FP_LIMBS * FP_LANES; i++) wide->limb[i] = (fp_word)a.limb[i];
  fp2_reduce(&r, &pair);
  fp_reduce(&r.re, wide);
  for (int k = 0; k < 3; k++) {
    fp_pack(bytes, k == 0 ? &a : k == 1 ? &r.re : &r.im, FP_BYTES);
    print_bytes(bytes, sizeof bytes);
    printf(" ");
  }
}

int main(void) {
  if (!fp_is_supported()) return 77;
  printf("%d %d %d\n", FP_BITS, FP2_NONRESIDUE, FP_LIMBS * FP_RADIX);
  for (; read_line(); puts("")) (is_named("1") ? fp_answer : is_named("2") ? fp2_answer : answer_for_limbs)();
  return 0;
}
