/* Calls fp2_mul with little stack above one guard page. The kernel must stop on that page, and touch nothing
 * below it; and the unwinder must find the caller from there. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unwind.h>

#include "fp.h"

enum { page = 4096, below = 64 * page };
static char* memory;
static fp2_t a;

static void caller(void) {
  fp2_mul(&a, &a, &a);
  exit(2);
}

static _Unwind_Reason_Code on_frame(struct _Unwind_Context* context, void* found) {
  *(int*)found = _Unwind_GetRegionStart(context) == (uintptr_t)caller;
  return *(int*)found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void on_fault(int signal) {
  int touched = 0, found = 0;
  for (int i = 0; i < below; i++) touched += memory[i] != 1;
  _Unwind_Backtrace(on_frame, &found);
  printf("touched %d, found %d\n", touched, found);
  exit(0);
}

int main(void) {
  static char handler_stack[1 << 18];
  static ucontext_t context;
  memory = mmap(NULL, below + 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < below; i++) memory[i] = 1;
  mprotect(memory + below, page, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, NULL);
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = memory + below + page, .ss_size = 512};
  makecontext(&context, caller, 0);
  return setcontext(&context);
}
