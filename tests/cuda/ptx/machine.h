/* What translated PTX runs on: one thread at a time, with the checks that a GPU makes and some that it does
 * not. It shows what the PTX means by NVIDIA's manual, and nothing about ptxas, races or speed. */
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef __int128 s128;

/* The translation is too long to optimise, but most of its time goes to these few functions. */
#define HOT __attribute__((optimize("O2")))

static u32 tid_x, ntid_x, ctaid_x, ctaid_y, nctaid_x, nctaid_y;
static u64 executed;

static jmp_buf launch_site;
static const char* fault;

static _Noreturn void fail(const char* reason) {
  fault = reason;
  longjmp(launch_site, 1);
}

/* A thread may touch the device's allocations, the module's variables and those of the calls in progress. */
enum { kMostRegions = 1024 };
static struct region {
  u64 address, bytes;
} regions[kMostRegions];
static int region_count;

static void admit(const void* address, u64 bytes) {
  if (region_count == kMostRegions) fail("stack overflow");
  regions[region_count++] = (struct region){(u64)address, bytes};
}

static HOT void* checked(u64 address, u64 bytes) {
  if (address & (bytes - 1)) fail("misaligned address");
  for (const struct region* region = regions + region_count; region-- != regions;) {
    const u64 offset = address - region->address;
    if (offset < region->bytes && offset + bytes <= region->bytes) return (void*)address;
  }
  fail("illegal memory access");
}

/* The flag does not outlive a call. On the hardware a borrow is an inverted carry, so code must not read one
 * as the other. */
enum { kNoFlag, kCarry, kBorrow };
#define READ_FLAG(kind) (flag_kind == kind ? flag : (fail("carry flag is unset or of the other kind"), 0))

/* Registers hold bits. */
typedef union {
  u64 bits;
  double value;
} f64;

static HOT u64 reversed(u64 value, int bits) {
  u64 result = 0;
  for (int i = 0; i < bits; ++i) result = result << 1 | (value >> i & 1);
  return result;
}

/* Each of four nibbles picks a byte, or with its top bit the sign of that byte. */
static HOT u32 permuted(u64 bytes, u32 selectors) {
  u32 result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const s8 byte = bytes >> 8 * (selectors & 7);
    result |= (u32)(u8)(selectors & 8 ? byte >> 7 : byte) << 8 * i;
  }
  return result;
}

/* The bits of a field that lie within a register. */
static HOT u64 field_mask(u8 position, u8 length, int bits) {
  if (position >= bits) return 0;
  if (length > bits - position) length = bits - position;
  return (((u128)1 << length) - 1) << position;
}

static HOT u64 signed_field(s64 value, u8 position, u8 length, int bits) {
  if (length == 0) return 0;
  value >>= position < bits ? position : bits - 1;
  return length >= 64 ? value : value << (64 - length) >> (64 - length);
}

static void admit_module_variables(void);
static void run_thread(void** arguments);

/* Returns the fault that ended the launch, or NULL. Adds the instructions that it executed to the count. */
const char* launch(u32 blocks_x, u32 blocks_y, u32 threads, void** arguments, const struct region* memory,
                   int memory_count, u64* instructions) {
  if (setjmp(launch_site)) return fault;
  if (blocks_x == 0 || blocks_y == 0 || blocks_y > 65535 || threads == 0 || threads > 1024)
    fail("invalid configuration");
  executed = region_count = 0;
  admit_module_variables();
  for (int i = 0; i < memory_count; ++i) admit((void*)memory[i].address, memory[i].bytes);
  nctaid_x = blocks_x, nctaid_y = blocks_y, ntid_x = threads;
  for (ctaid_y = 0; ctaid_y < nctaid_y; ++ctaid_y) {
    for (ctaid_x = 0; ctaid_x < nctaid_x; ++ctaid_x) {
      for (tid_x = 0; tid_x < ntid_x; ++tid_x) run_thread(arguments);
    }
  }
  *instructions += executed;
  return NULL;
}
