/* Calls every function of a generated library named fp, with a ladder, on several kinds of secret, at the same addresses each
 * time, and marks each call for trace_plugin.c. Then it leaks on purpose, to show that the traces would
 * differ. Takes a seed, and prints the text of each call. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "every_function.h"
#include "trace_marks.h"

/* Random elements alone would never take a branch for zero, for equal operands or for a refused encoding. */
enum Kind { ZERO, ONE, MINUS_ONE, EQUAL, SQUARE, RANDOM, KINDS };
static enum Kind kind;

static void draw_bytes(void) {
  for (size_t i = 0; i < sizeof bytes; ++i)
    bytes[i] = kind == ZERO ? 0 : kind == MINUS_ONE ? 0xff : rand() >> 8;
}

static void draw_element(fp_t* element) {
  draw_bytes();
  fp_unpack(element, bytes, FP_BYTES - 1);
  fp_set_small(element + 1, (uint32_t)rand());
  if (kind == ONE || kind == MINUS_ONE) fp_set_one(element);
  if (kind == MINUS_ONE) fp_neg(element, element);
  if (kind >= EQUAL) fp_mul(element, element, element + 1);
  if (kind == SQUARE) fp_sqr(element, element);
}

/* Two operands of two elements of Fp2 each, and room for draw_element to work in. */
static fp_t operands[8 + 1];

static void draw_operands(void) {
  for (int i = 0; i < 8; ++i) draw_element(operands + i);
  if (kind == EQUAL) memcpy(operands + 4, operands, 4 * sizeof(fp_t));
  /* An element of Fp is a square in Fp2, and a special case of its root. */
  if (kind == SQUARE) fp_set_zero(operands + 1);
}

#define CALL(call)                                                                         \
  (puts(#call), memcpy(&r, operands, sizeof r), memcpy(&a, operands, sizeof a),            \
   memcpy(&b, operands + 4, sizeof b), draw_bytes(), memcpy(&k, bytes, sizeof k),          \
   mask = k & (fp_mask)((1ull << FP_LANES) - 1), syscall(SYS_getppid, TRACE_BEGINS), call, \
   syscall(SYS_getppid, TRACE_ENDS))

static volatile fp_mask table[256];

__attribute__((noinline)) static void planted_branch(fp_t* r, const fp_t* a) {
  fp_sqr(r, a);
  if (fp_is_zero(r)) fp_set_one(r);
}

__attribute__((noinline)) static void planted_index(fp_t* r, const fp_t* a) {
  fp_sqr(r, a);
  fp_to_bytes(bytes, r);
  sink = table[bytes[0]];
}

__attribute__((noinline)) static void call_everything(void) {
  CALL_EVERY_FUNCTION(fp);
  CALL_THOSE_OF_FP_ALONE(fp);
  CALL_EVERY_FUNCTION(fp2);
  CALL_THOSE_OF_FP2_ALONE(fp2);

  static fp_t r, a, b;
  uint32_t k;
  volatile fp_mask mask;
  /* Every round of a ladder runs the same code, so a short scalar will do. */
  static uint8_t out[FP_LANES * FP_BYTES];
  CALL(fp_ladder(out, bytes, 7, bytes + FP_BYTES, bytes + 2 * FP_BYTES));
  CALL(fp_ladder_lanes(out, bytes, 7, bytes + FP_LANES * FP_BYTES, bytes + 2 * FP_LANES * FP_BYTES));
  CALL(planted_branch(&r, &a));
  CALL(planted_index(&r, &a));
}

int main(int count, char** arguments) {
  if (count != 2 || !fp_is_supported()) return 1;
  srand((unsigned)strtoul(arguments[1], NULL, 10));
  for (kind = ZERO; kind < KINDS; ++kind) {
    draw_operands();
    call_everything();
  }
  return 0;
}
