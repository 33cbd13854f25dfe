/* Calls every function of a generated library named fp on values that Valgrind takes for undefined, so that it
 * reports each branch and address that depends on one. Then it leaks on purpose, to show that it would.
 * Prints the number of reports for the library, for a branch, and for an index. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "every_function.h"

#define SECRET(value) VALGRIND_MAKE_MEM_UNDEFINED(&(value), sizeof(value))
/* Fresh secrets for each call, in case one before it gave a constant. */
#define CALL(call) (SECRET(r), SECRET(a), SECRET(b), SECRET(bytes), SECRET(k), SECRET(mask), call)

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
  CALL_THOSE_OF_FP2_ALONE(fp2);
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
