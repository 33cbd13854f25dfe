/* Single-steps fp2_mul on x86-64. At each instruction the system's unwinder must find the caller, and every
 * register that the ABI keeps. The last step is in the caller itself, so those must also be restored. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

#include "fp.h"

#define MARK 0x1234500
void call_stepping(fp2_t* r, const fp2_t* a, const fp2_t* b,
                   void (*kernel)(fp2_t*, const fp2_t*, const fp2_t*));
extern const char return_site[];
static int steps, wrong, is_inside;

/* Gives register i the value MARK + i, sets the trap flag, and calls. */
#define KEPT "rbx, rbp, r12, r13, r14, r15, rsi, rdi"
#define KEPT_VECTORS "6, 7, 8, 9, 10, 11, 12, 13, 14, 15"
__asm__(".text\ncall_stepping:\n.irp r, " KEPT
        "\npush %\\r\n.endr\nsub $200, %rsp\n.set mark, 0x1234500\n"
#ifdef _WIN32
        "mov %r9, %r11\n.irp r, " KEPT
        "\nmov $mark, %\\r\n.set mark, mark + 1\n.endr\n"
        ".irp i, " KEPT_VECTORS
        "\nmovups %xmm\\i, 16*\\i-64(%rsp)\nmov $0x1234500+\\i, %eax\n"
        "movq %rax, %xmm\\i\npunpcklqdq %xmm\\i, %xmm\\i\n.endr\n"
#else
        "mov %rcx, %r11\n.irp r, rbx, rbp, r12, r13, r14, r15\nmov $mark, %\\r\n.set mark, mark + 1\n.endr\n"
#endif
        "pushf\norl $0x100, (%rsp)\npopf\ncall *%r11\nreturn_site:\n"
#ifdef _WIN32
        ".irp i, " KEPT_VECTORS
        "\nmovups 16*\\i-64(%rsp), %xmm\\i\n.endr\n"
#endif
        "add $200, %rsp\n.irp r, rdi, rsi, r15, r14, r13, r12, rbp, rbx\npop %\\r\n.endr\nret\n");

#ifdef _WIN32
#include <windows.h>

static LONG CALLBACK on_step(EXCEPTION_POINTERS* exception) {
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) exit(3);
  CONTEXT c = *exception->ContextRecord;
  is_inside = c.Rip != (DWORD64)return_site;
  while (c.Rip != (DWORD64)return_site) {
    DWORD64 base, frame;
    void* data;
    RUNTIME_FUNCTION* function = RtlLookupFunctionEntry(c.Rip, &base, NULL);
    if (function == NULL) exit(4);
    RtlVirtualUnwind(0, base, c.Rip, function, &c, &data, &frame, NULL);
  }
  const DWORD64 kept[] = {c.Rbx, c.Rbp, c.R12, c.R13, c.R14, c.R15, c.Rsi, c.Rdi};
  for (int i = 0; i < 8; i++) wrong += kept[i] != MARK + i;
  for (int i = 6; i < 16; i++)
    wrong += c.FltSave.XmmRegisters[i].Low != MARK + i || c.FltSave.XmmRegisters[i].High != MARK + i;
  steps++;
  if (is_inside) exception->ContextRecord->EFlags |= 0x100;
  return EXCEPTION_CONTINUE_EXECUTION;
}
#else
#include <signal.h>
#include <ucontext.h>
#include <unwind.h>

static _Unwind_Reason_Code on_frame(struct _Unwind_Context* context, void* found) {
  static const int kept[] = {3, 6, 12, 13, 14, 15};
  if (_Unwind_GetIP(context) != (uintptr_t)return_site) return _URC_NO_REASON;
  for (int i = 0; i < 6; i++) *(int*)found += _Unwind_GetGR(context, kept[i]) == (uintptr_t)(MARK + i);
  return _URC_END_OF_STACK;
}

static void on_step(int signal, siginfo_t* information, void* context) {
  greg_t* registers = ((ucontext_t*)context)->uc_mcontext.gregs;
  int found = 0;
  _Unwind_Backtrace(on_frame, &found);
  wrong += found != 6;
  steps++;
  is_inside = registers[REG_RIP] != (greg_t)return_site;
  if (!is_inside) registers[REG_EFL] &= ~0x100;
}
#endif

int main(void) {
  static fp2_t a, r;
#ifdef _WIN32
  AddVectoredExceptionHandler(1, on_step);
#else
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
#endif
  call_stepping(&r, &a, &a, fp2_mul);
  printf("%d %d\n", steps, wrong);
  return 0;
}
