/* Runs the ladders of a generated library named fp on scalars, points and curves that Valgrind takes for
 * undefined. Prints the number of reports for each entry. EXCHANGE names X25519 or X448, if it has one. */
#include <stdio.h>
#include <valgrind/memcheck.h>

#include "fp.h"

#define JOINED(name, ending) name##ending
#define IN_LANES(name) JOINED(name, _lanes)

static uint8_t out[FP_LANES * FP_BYTES], scalars[FP_LANES * FP_BYTES], u[FP_LANES * FP_BYTES], a[FP_BYTES];

#define COUNT_REPORTS(call)                          \
  do {                                               \
    const unsigned before = VALGRIND_COUNT_ERRORS;   \
    call;                                            \
    printf("%u\n", VALGRIND_COUNT_ERRORS - before);  \
  } while (0)

int main(void) {
  VALGRIND_MAKE_MEM_UNDEFINED(scalars, sizeof scalars);
  VALGRIND_MAKE_MEM_UNDEFINED(u, sizeof u);
  VALGRIND_MAKE_MEM_UNDEFINED(a, sizeof a);
  /* Every round runs the same code, so a short scalar will do. */
  COUNT_REPORTS(fp_ladder(out, scalars, 19, u, a));
  COUNT_REPORTS(fp_ladder_lanes(out, scalars, 19, u, a));
#ifdef EXCHANGE
  COUNT_REPORTS(EXCHANGE(out, scalars, u));
  COUNT_REPORTS(IN_LANES(EXCHANGE)(out, scalars, u));
#endif
  return 0;
}
