/* Calls every function of `gen --api sqisign`, for test_gen_sqisign.py. A record of the input has two encoded
 * elements of Fp2, an exponent of two words and a string with its length. Each result is a line with its
 * name. */
#include <encoded_sizes.h>
#include <fp2.h>

static void show_truth(const char* name, uint32_t truth) { printf("%s %lu\n", name, (unsigned long)truth); }

static void show_bytes(const char* name, const uint8_t* bytes, int count) {
  printf("%s ", name);
  for (int i = 0; i < count; i++) printf("%02x", bytes[i]);
  putchar('\n');
}

static void show(const char* name, const fp_t* a) {
  uint8_t bytes[FP_ENCODED_BYTES];
  memset(bytes, 0xA5, sizeof bytes);
  fp_encode(bytes, a);
  show_bytes(name, bytes, sizeof bytes);
}

static void show2(const char* name, const fp2_t* a) {
  uint8_t bytes[2 * FP_ENCODED_BYTES];
  memset(bytes, 0xA5, sizeof bytes);
  fp2_encode(bytes, a);
  show_bytes(name, bytes, sizeof bytes);
}

/* Each call starts with r = a. */
#define SHOW(function, ...) (r = *a, function(__VA_ARGS__), show(#function, &r))
#define SHOW2(function, ...) (r = *a, function(__VA_ARGS__), show2(#function, &r))
#define TRUTH(function, ...) show_truth(#function, function(__VA_ARGS__))

/* The lowest bit of k as a truth value. For true, round 2 passes 1 as well as 0xFFFFFFFF. */
static uint32_t truth_of(uint32_t k) { return k & 2 ? k & 1 : 0 - (k & 1); }

static void call_fp(const fp_t* a, const fp_t* b, uint32_t k, const uint8_t* string) {
  fp_t r, other = *b;
  show("ZERO", &ZERO);
  show("ONE", &ONE);
  SHOW(fp_copy, &r, b);
  SHOW(fp_set_zero, &r);
  SHOW(fp_set_one, &r);
  SHOW(fp_set_small, &r, k);
  SHOW(fp_add, &r, &r, b);
  SHOW(fp_sub, &r, &r, b);
  SHOW(fp_neg, &r, b);
  SHOW(fp_half, &r, b);
  SHOW(fp_div3, &r, b);
  SHOW(fp_mul, &r, &r, b);
  SHOW(fp_mul_small, &r, b, k);
  SHOW(fp_sqr, &r, b);
  SHOW(fp_inv, &r);
  SHOW(fp_exp3div4, &r);
  SHOW(fp_sqrt, &r);
  SHOW(fp_select, &r, &r, b, truth_of(k));
  SHOW(fp_cswap, &r, &other, truth_of(k));
  show("swapped", &other);
  SHOW(fp_decode_reduce, &r, string + 1, string[0]);
  TRUTH(fp_is_zero, a);
  TRUTH(fp_is_equal, a, b);
  TRUTH(fp_is_square, a);
}

static void call_fp2(const fp2_t* a, const fp2_t* b, uint32_t k, const digit_t* exponent) {
  fp2_t r, other = *b, batch[3];
  SHOW2(fp2_copy, &r, b);
  SHOW2(fp2_set_zero, &r);
  SHOW2(fp2_set_one, &r);
  SHOW2(fp2_set_small, &r, k);
  SHOW2(fp2_add, &r, &r, b);
  SHOW2(fp2_add_one, &r, b);
  SHOW2(fp2_sub, &r, &r, b);
  SHOW2(fp2_neg, &r, b);
  SHOW2(fp2_half, &r, b);
  SHOW2(fp2_mul, &r, &r, b);
  SHOW2(fp2_mul_small, &r, b, k);
  SHOW2(fp2_sqr, &r, b);
  SHOW2(fp2_inv, &r);
  SHOW2(fp2_pow_vartime, &r, &r, exponent, 2);
  SHOW2(fp2_sqrt, &r);
  r = *a;
  TRUTH(fp2_sqrt_verify, &r);
  show2("verified_root", &r);
  SHOW2(fp2_select, &r, &r, b, truth_of(k));
  SHOW2(fp2_cswap, &r, &other, truth_of(k));
  show2("swapped2", &other);
  TRUTH(fp2_is_zero, a);
  TRUTH(fp2_is_one, a);
  TRUTH(fp2_is_equal, a, b);
  TRUTH(fp2_is_square, a);
  fp2_print("fp2_print ", a);
  batch[0] = batch[2] = *a;
  batch[1] = *b;
  fp2_batched_inv(batch, 2);
  show2("fp2_batched_inv", &batch[0]);
  show2("second_inverse", &batch[1]);
  show2("beyond_the_batch", &batch[2]);
#ifdef fp2_mul_by_i
  SHOW2(fp2_frob, &r, b);
  SHOW2(fp2_mul_by_i, &r, &r, k & 1);
  TRUTH(fp2_less_than, a, b);
#endif
}

void SQISIGN_NAMESPACE(answer)(void) {
  static const fp2_t constant = {{{CONSTANT}}, {{0}}};
  uint8_t encoded[2][2 * FP_ENCODED_BYTES], string[256];
  digit_t exponent[2];
  while (fread(encoded, sizeof encoded, 1, stdin) && fread(exponent, sizeof exponent, 1, stdin) &&
         fread(string, sizeof string, 1, stdin)) {
    fp2_t a, b;
    show2("constant", &constant);
    TRUTH(fp2_decode, &a, encoded[0]);
    TRUTH(fp_decode, &b.re, encoded[1]);
    fp_decode(&b.im, encoded[1] + FP_ENCODED_BYTES);
    call_fp(&a.re, &b.re, (uint32_t)exponent[0], string);
    call_fp2(&a, &b, (uint32_t)exponent[0], exponent);
    putchar('\n');
  }
}
