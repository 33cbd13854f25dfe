/* Calls the functions that take a length or a count. Elements come and go as big-endian bytes, for all lanes. */
#include "fp.h"
#include "lines.h"

#define DEFINE_ANSWER(f, size)                                                         \
  static void f##_answer(void) {                                                       \
    static f##_t a[80], apart[80];                                                     \
    uint8_t bytes[size];                                                               \
    const size_t count = first_size / sizeof bytes;                                    \
    f##_t *r = strstr(name, "in-place") != NULL ? a : apart;                           \
    for (size_t i = 0; i < count; i++) f##_from_bytes_be(a + i, first + i * (size));   \
    if (strstr(name, "batch") != NULL) f##_inv_batch(r, a, count);                     \
    if (strstr(name, "power") != NULL) f##_pow_vartime(r, a, second, second_size);     \
    for (size_t i = 0; i < count; i++) {                                               \
      f##_to_bytes_be(bytes, r + i);                                                   \
      print_bytes(bytes, sizeof bytes);                                                \
    }                                                                                  \
  }

DEFINE_ANSWER(fp, FP_LANES * FP_BYTES)
DEFINE_ANSWER(fp2, FP_LANES * FP2_BYTES)

int main(void) {
  for (; read_line(); puts("")) {
    if (is_named("little") || is_named("big")) {
      fp_t r;
      uint8_t bytes[FP_LANES * FP_BYTES];
      (is_named("big") ? fp_reduce_bytes_be : fp_reduce_bytes)(&r, first, first_size / FP_LANES);
      fp_to_bytes_be(bytes, &r);
      print_bytes(bytes, sizeof bytes);
    } else {
      (name[0] == '1' ? fp_answer : fp2_answer)();
    }
  }
  return 0;
}
