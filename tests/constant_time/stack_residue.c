/* Runs each entry of a generated library named fp that takes a key, with two keys, and compares the stack that
 * the runs leave. Prints for each entry: its name, the bytes that differ, whether 16 bytes of the key lie there
 * in a row, and how deep it has written. EXCHANGE names X25519 or X448, if it has one. */
#include <stdio.h>
#include <string.h>

#include "fp.h"

#define JOINED(name, ending) name##ending
#define IN_LANES(name) JOINED(name, _lanes)

enum { kDepth = 1 << 20, kPaint = 0xa5 };

static uint8_t out[FP_LANES * FP_BYTES], key[FP_LANES * FP_BYTES], u[FP_LANES * FP_BYTES], a[FP_BYTES] = {6};
static fp2_t base, power;
static uint8_t seen[kDepth], first[kDepth];

static void run_pow(void) { fp_pow(&power.re, &base.re, key, FP_BYTES); }
static void run_pow2(void) { fp2_pow(&power, &base, key, FP_BYTES); }
static void run_ladder(void) { fp_ladder(out, key, FP_BITS, u, a); }
static void run_ladder_lanes(void) { fp_ladder_lanes(out, key, FP_BITS, u, a); }
#ifdef EXCHANGE
static void run_exchange(void) { EXCHANGE(out, key, u); }
static void run_exchange_lanes(void) { IN_LANES(EXCHANGE)(out, key, u); }
#endif

static const struct {
  const char *name;
  void (*run)(void);
} entries[] = {
    {"pow", run_pow},           {"pow2", run_pow2},
    {"ladder", run_ladder},     {"ladder_lanes", run_ladder_lanes},
#ifdef EXCHANGE
    {"exchange", run_exchange}, {"exchange_lanes", run_exchange_lanes},
#endif
};

/* The loops' counters are static, so that no register that a callee saves differs between the runs. */
static unsigned entry, turn;

static void copy_and_paint(uint8_t *area) {
  memcpy(seen, area, kDepth);
  memset(area, kPaint, kDepth);
}

static void (*volatile inspect)(uint8_t *) = copy_and_paint;

static void look_below(void) {
  uint8_t area[kDepth];
  inspect(area);
}

/* Below the part of look_below's frame that is not its array. */
static void run_entry(void) {
  volatile uint8_t gap[256];
  gap[0] = 0;
  entries[entry].run();
  gap[255] = gap[0];
}

/* Every bit changes from turn to turn. */
static void set_key(void) {
  uint32_t state = 1;
  for (size_t i = 0; i < sizeof key; i++) {
    state = state * 1664525 + 1013904223;
    key[i] = (uint8_t)((turn % 2 == 0 ? state : ~state) >> 24);
  }
}

static void report(void) {
  long differences = 0, depth = 0;
  int has_key = 0;
  for (long i = 0; i < kDepth - 16; i++) {
    differences += seen[i] != first[i];
    has_key |= seen[i] == key[1] && memcmp(seen + i, key + 1, 16) == 0;
    if (depth == 0 && seen[i] != kPaint) depth = kDepth - i;
  }
  printf("%s %ld %d %ld\n", entries[entry].name, differences, has_key, depth);
}

static void (*volatile const steps[])(void) = {set_key, look_below, run_entry, look_below, report};

int main(void) {
  if (!fp_is_supported()) return 77;
  for (int j = 0; j < FP_LANES; j++) u[j * FP_BYTES] = 9;
  fp_set_small(&base.re, 3);
  fp_set_small(&base.im, 5);
  for (entry = 0; entry < sizeof entries / sizeof entries[0]; entry++) {
    /* In the first turn a dynamic linker may be at work. */
    for (turn = 0; turn < 3; turn++) {
      memcpy(first, seen, kDepth);
      steps[0]();
      steps[1]();
      steps[2]();
      steps[3]();
    }
    steps[4]();
  }
  return 0;
}
