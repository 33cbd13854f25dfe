// A small right kernel for each instruction set, and edits of it that must each be refused for their own
// reason.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "tests/host/proof/assembled.hpp"
#include "tests/support/refusal.hpp"

namespace zeroword::proof {
namespace {

// Of the contract or of the statements.
struct WrongEdit {
  std::string from, to, reason;
  bool is_of_file = false;  // with the prelude and the entry
};

void expect_refusals(std::string_view target_name, const std::string& contract, const std::string& statements,
                     const std::vector<WrongEdit>& edits) {
  const codegen::Target& target = codegen::find_target(target_name);
  const auto judged = [&](const WrongEdit& edit) {
    const auto edited = [&](const std::string& text) {
      return absl::StrReplaceAll(text, {{edit.from, edit.to}});
    };
    const std::string header =
        absl::StrReplaceAll(";" + edited(contract), {{";", "\n" + std::string(kContractMargin)}});
    return objections(read_promises(header),
                      edit.is_of_file
                          ? edited(kernels_prelude(target) + source_of(target, "add", statements))
                          : kernels_prelude(target) + source_of(target, "add", edited(statements)));
  };
  ASSERT_EQ(judged({}), "");
  for (const WrongEdit& edit : edits)
    EXPECT_TRUE(test::mentions(judged(edit), edit.reason)) << edit.from << " -> " << edit.to;
}

std::string sum_contract(std::string_view layout, std::string_view p, int limbs) {
  return fmt::format(
      "target {0};let p = {1};kernel add(r, a, b);in x = a[0:{2}] < p;in y = b[0:{2}] < p;out z = r[0:{2}] < "
      "p, z = x + y mod p",
      layout, p, limbs);
}

constexpr const char* kWrongFrame = "macros are absent, changed";
constexpr const char* kWrongValue = "not shown that z has the value";
constexpr const char* kWrongBound = "not shown that z is within its bound";

TEST(WrongText, X64) {
  const std::string selection = "cmovnc rax, rbx; cmovnc rcx, r8;";
  expect_refusals(
      "x64", sum_contract("x64 radix 64 word 64 lanes 1", "2^127 - 1", 2),
      "push rbx; mov rax, [rsi+0]; mov rcx, [rsi+8]; add rax, [rdx+0]; adc rcx, [rdx+8]; mov rbx, rax; mov "
      "r8, rcx;"
      "sub rbx, -1; sbb r8, [rip+.Lp+0];" +
          selection +
          "mov [rdi+0], rax; mov [rdi+8], rcx; pop rbx; ret;"
          ".zw_constants; .Lp:; .quad 0x7fffffffffffffff",
      {{"pop rbx", "pop rbx; bswap rax", "does not know this instruction"},
       {"pop rbx", "pop rbx; .byte 0x90", "does not know this directive"},
       {"pop rbx", "pop rbx; #define rax rcx", "neither an instruction"},
       {"pop rbx", "pop rbx // \\", "backslash"},
       {"pop rbx", "pop rbx /* ", "no whole comment"},
       {"ret;", "ret; .zw_kernel other, 0, scalar; ret;", "other: the header has no contract"},
       {"ret;", "ret; .globl other; other:; ret;", "does not know this directive"},
       {"pop rbx", "pop rbx; .zw_part inner", "does not return"},
       {"pop rbx", "pop rbx; .zw_forward add, 3, 24", "does not know this macro"},
       {"pop rbx", "pop rbx; .zw_popped rbx nop", "only plain words"},
       {"pop rbx", "pop rbx; .purgem .zw_end", "does not know this directive"},
       {"pop rbx", "pop rbx; .Lzw.prefixed:", "label is malformed"},
       {"ret;", "ret; a:.macro adc x, y; b:.endm;", "neither an instruction"},
       {"ret;", "ret; a :.byte 0;", "neither an instruction"},
       {"ret;", "ret; a = 1;", "neither an instruction"},
       {"ret;", "ret; nop %% .byte 0;", "neither an instruction"},
       {"ret;", R"(ret; call "/*"; .byte 0; // */;)", "neither an instruction"},

       {"mov rsi, rdx", "mov rsi, r8", kWrongFrame, true},
       {"endbr64", "ret", kWrongFrame, true},
       {"/* ---- The frame", "#define adc add\n/* ---- The frame", "other than a comment", true},
       {"/* ---- The frame", "/* /* ---- The frame", "no whole comment", true},
       {"add, 3, scalar", "add, 2, scalar", "no limb of an operand", true},
       {"ret;", "", "does not return"},
       {"pop rbx", "pop rbx // \rxor eax, eax", "control character"},
       {"pop rbx", R"(pop rbx; .hidden "/*"; xor eax, eax; // */)", "does not know this directive"},
       {"pop rbx", "pop rbx; .type add, %gnu_indirect_function", "does not know this directive"},
       {".Lp", "8", "label is malformed"},
       {".Lp", "rax", "a label that is used"},
       {"mov rax, [rsi+0]", "push rsi; mov rax, [[rsp]]; pop rsi", "starts with a register"},
       {"sub rbx, -1", "mov r9, 0x1ffffffffffffffff; sub rbx, r9", "does not fit a word"},
       {"pop rbx", "pop rbx; vzeroupper", "may lack the instruction"},
       {"pop rbx", "pop rbx; mov rax, [rsi+16]", "reads outside its inputs"},
       {"pop rbx", "pop rbx; mov rax, [rsi+4]", "no limb of an operand"},
       {"pop rbx", "pop rbx; mov rax, [rip+.Lp+8]", "beyond the constants"},
       {"pop rbx", "pop rbx; mov [rdi+16], rax", "writes outside its results"},
       {"pop rbx", "pop rbx; mov [rsi+0], rax", "writes outside its results"},
       {"pop rbx", "pop rbx; mov [rip+.Lp+0], rax", "no limb of an operand"},
       {"pop rbx", "mov [rsp+8], rax; pop rbx", "outside its frame"},
       {"pop rbx", "pop rbx; mov [rsp+-8], rax", "outside its frame"},
       {"pop rbx", "pop rbx; pop rax", "outside its frame"},
       {"pop rbx", "pop rbx; add rsp, 8", "leaves the stack"},
       {"pop rbx", "mov rbx, [rsp+0]", "jumps to no known place"},
       {"pop rbx", "pop rax", "rbx is not restored"},
       {"r8", "r12", "r12 is not restored"},
       {"mov rcx, [rsi+8]", "mov [rdi+8], rax; mov rcx, [rsi+8]", "a result may have overwritten"},
       {selection, selection + "cmp rax, rcx; jne .Lon; .Lon:;", "branch may depend on an input"},
       {selection, selection + "mov r9, [rax+0];", "no limb of an operand"},
       {selection, selection + "add rsi, rax;", "not a pointer plus a constant"},
       {"mov r8, rcx", "mov r8, rcx; xor rcx, rsi", "an address is used as a number"},
       {"push rbx", "push rbx; sub rsp, 8; pop rax", "a word that it has not written"},
       {"pop rbx", "add rsp, 8; sub rsp, 8; pop rbx", "a word that it has not written"},
       {"mov rax, [rsi+0]", "mov rax, [rdi+0]", "reads outside its inputs"},
       {"mov rax, [rsi+0]", "add rax, [rsi+0]", kWrongValue},
       {"add rax, [rdx+0]", "adc rax, [rdx+0]", "flag that it reads is not set"},
       {"mov r8, rcx;sub rbx, -1", "mov r8, rcx; sub rbx, -1; shl r10, 1", "flag that it reads is not set"},
       {"mov [rdi+8], rcx;", "", "limb 1 of z is not written"},
       {"adc rcx", "add rcx", kWrongValue},
       {selection, "", kWrongBound},
       {"r[0:2] < p", "r[0:2] < p - 1", kWrongBound},
       {"a[0:2] < p", "a[0:2] < p + 2", kWrongBound},
       {"2^127 - 1", "2^127 - 3", kWrongBound},
       {" mod p", "", kWrongValue},
       {" mod p", " mod p + 2", kWrongValue},
       {"target x64", "target riscv", "does not know this target"}});
}

TEST(WrongText, EquationThatSaysNothing) {
  for (const char* equation : {"z = 0 mod 1", "z*0 = 0", "z*7 = 0 mod 7"}) {
    EXPECT_THROW(read_promises(fmt::format(
                     "{0}target x64 radix 64 word 64 lanes 1\n{0}kernel f(r)\n{0}out z = r[0:1], {1}",
                     kContractMargin, equation)),
                 Unproved)
        << equation;
  }
}

TEST(WrongText, Aarch64) {
  expect_refusals(
      "aarch64", sum_contract("aarch64 radix 64 word 64 lanes 1", "2^127 - 1", 2),
      "stp x19, x20, [sp, #-16]!; ldp x3, x4, [x1, #0]; ldp x19, x20, [x2, #0]; adds x3, x3, x19; adc x4, "
      "x4, x20;"
      "mov x5, #0x7fffffffffffffff; adds x19, x3, #1; sbcs x20, x4, x5; csel x3, x3, x19, cc; csel x4, x4, "
      "x20, cc;"
      "stp x3, x4, [x0, #0]; ldp x19, x20, [sp], #16; ret",
      {{"ret", "rbit x3, x3; ret", "does not know this instruction"},
       {"@PAGEOFF", "@PAGE", kWrongFrame, true},
       {"stp x19", ".zw_enter; stp x19", "jumps to no known place"},
       {"ret", ".zw_leave; ret", "not the return address"},
       {"ldp x19, x20, [sp], #16", ".zw_enter; ldp x19, x20, [sp], #16; .zw_leave", "not the return address"},
       {"target aarch64", "target x64", "another instruction set"},
       {"ret", ".inst 0; ret", "does not know this directive"},
       {"ret", "mov w3, w4; ret", "a register was expected"},
       {"x19, cc", "x19, eq", "does not know this condition"},
       {"[x1, #0]", "[x1, #8]", "reads outside its inputs"},
       {"[x0, #0]", "[x0, #8]", "writes outside its results"},
       {"[sp, #-16]!", "[sp, #-16]", "outside its frame"},
       {"[sp, #-16]!", "[sp, #-24]!", "not aligned"},
       {"[sp], #16", "[sp]", "stack pointer is not restored"},
       {"ldp x19, x20, [sp]", "ldp x20, x19, [sp]", "x19 is not restored"},
       {"ret", "mov x9, x18; mov x18, x9; ret", "x18 belongs to the platform"},
       {"x5", "x30", "jumps to no known place"},
       {"ldp x19, x20, [x2", "str x3, [x0, #0]; ldp x19, x20, [x2", "a result may have overwritten"},
       {"ret", "cmp x3, x4; b.ne .Lon; .Lon:; ret", "branch may depend on an input"},
       {"ret", "ldr x3, [x1, x3]; ret", "not a pointer plus a constant"},
       {"adds x3", "add x3", "flag that it reads is not set"},
       {"x4, x4, x20;", "x4, x4, x9;", kWrongValue},
       {"csel x3, x3, x19, cc; csel x4, x4, x20, cc;", "", kWrongBound},
       {"2^127 - 1", "2^127 - 3", kWrongBound}});
}

TEST(WrongText, Armv7) {
  expect_refusals("armv7", sum_contract("armv7 radix 32 word 32 lanes 1", "2^31 - 1", 1),
                  "push {r4, lr}; ldr r3, [r1, #0]; ldr r4, [r2, #0]; add r3, r3, r4; mvn r4, #0x80000000; "
                  "subs r4, r3, r4;"
                  "it cs; movcs r3, r4; str r3, [r0, #0]; pop {r4, lr}; bx lr",
                  {{"add r3", "qadd r3", "does not know this instruction"},
                   {"it cs; movcs r3, r4", "it cs; addcs r3, r4, #0", "does not know this instruction"},
                   {"bx lr", "bx lr; .ltorg", "does not know this directive"},
                   {"[r2, #0]", "[r2, #4]", "reads outside its inputs"},
                   {"[r0, #0]", "[r0, #-4]", "writes outside its results"},
                   {"bx lr", "ldr r3, [sp, #0]; bx lr", "outside its frame"},
                   {"pop {r4, lr}", "pop {r5, lr}", "r4 is not restored"},
                   {"pop {r4, lr}", "pop {lr, r4}", "out of order"},
                   {"ldr r4", "str r3, [r0, #0]; ldr r4", "a result may have overwritten"},
                   {"it cs; movcs r3, r4", "bne .Lon; .Lon:", "branch may depend on an input"},
                   {"bx lr", "bx r3", "jumps to no known place"},
                   {"subs r4", "sub r4", "flag that it reads is not set"},
                   {"add r3, r3, r4", "add r3, r3, r12", kWrongValue},
                   {"it cs; movcs r3, r4;", "", kWrongBound},
                   {"2^31 - 1", "2^31 - 19", kWrongBound}});
}

// The sum is not reduced, and its carry is moved.
TEST(WrongText, Avx2) {
  expect_refusals(
      "avx2",
      "target avx2 radix 29 word 64 lanes 4;let p = 2^55 - 55;kernel add(r, a, b);in x = a[0:2] < p;in y = "
      "b[0:2] < p;"
      "out z = r[0:2] < 2*p - 1, z = x + y",
      "vmovdqu ymm0, [rsi+0]; vmovdqu ymm1, [rsi+32]; vpaddq ymm0, ymm0, [rdx+0]; vpaddq ymm1, ymm1, "
      "[rdx+32];"
      "vpsrlq ymm2, ymm0, 29; vpand ymm0, ymm0, [rip+.Lmask+0]; vpaddq ymm1, ymm1, ymm2; vmovdqu [rdi+0], "
      "ymm0;"
      "vmovdqu [rdi+32], ymm1; vzeroupper; ret; .zw_constants; .Lmask:; .quad 0x1fffffff, 0x1fffffff; "
      ".quad 0x1fffffff, 0x1fffffff",
      {{"vpaddq ymm1, ymm1, ymm2", "vpaddd ymm1, ymm1, ymm2", "does not know this instruction"},
       {"3, vector", "3, scalar", "not the one for the target's registers", true},
       {"ymm2", "xmm2", "a register of the target's lanes"},
       {"ymm2", "ymm16", "not from 0 to 15"},
       {"vpand ", "vpandq ", "may lack the instruction"},
       {"vzeroupper", "vpsrlq ymm3, [rip+.Lmask+0], 1", "may lack the instruction"},
       {"vzeroupper", "vpmadd52luq ymm3, ymm0, ymm0", "may lack the instruction"},
       {"vzeroupper", "mulx rax, rcx, r8", "may lack the instruction"},
       {"[rsi+32]", "[rsi+8]", "no limb of an operand"},
       {"[rdi+32]", "[rdi+64]", "writes outside its results"},
       {"ret", "mov rax, [rsi+0]; ret", "no limb of an operand"},
       {".Lmask:;", ".Lmask:; .quad 0xfffffff;", "lanes of a constant differ"},
       {"vmovdqu [rdi+0]", "vzeroupper; vmovdqu [rdi+0]", kWrongValue},
       {"vpaddq ymm1, ymm1, ymm2;", "", kWrongValue},
       {"vpand ymm0, ymm0, [rip+.Lmask+0]; vpaddq ymm1, ymm1, ymm2;", "", "z has limbs below the radix"},
       {"2*p - 1", "2*p - 2", kWrongBound}});
}

}  // namespace
}  // namespace zeroword::proof
