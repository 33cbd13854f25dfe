// The checker's meaning of each instruction that it knows, against a processor or qemu. A snippet works on
// the registers A to D, which come from the inputs behind P and go to the results. S is scratch. Each flag
// that the checker claims to know after a snippet is compared too, so a flag that it wrongly keeps shows.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <iostream>

#include "tests/host/proof/assembled.hpp"
#include "tests/support/selection.hpp"

namespace zeroword::proof {
namespace {

using Snippets = std::vector<std::string>;

constexpr int kSnippetInputs = 6, kSnippetResults = 5;

// What runs before and after a snippet, to leave a flag in S.
struct FlagProbe {
  std::string before, after;
};

struct InstructionSet {
  std::array<std::string, 6> registers;  // A, B, C, D, S and P
  std::string prologue, epilogue;
  std::vector<FlagProbe> probes;  // the first reads no flag
  Snippets snippets;
};

void add_forms(Snippets& snippets, const Snippets& mnemonics, const Snippets& operands) {
  for (const std::string& mnemonic : mnemonics) {
    for (const std::string& rest : operands) snippets.push_back(fmt::format("{} {}", mnemonic, rest));
  }
}

// Two constants, each in eight lanes.
std::string snippet_constants() {
  std::string text = ";.zw_constants;.p2align 6;.L@_constants:";
  for (int i = 0; i < 16; ++i) text += i < 8 ? ";.quad 0xfedcba9876543211" : ";.quad 0xfffffffffffff";
  return text;
}

InstructionSet x64_instructions() {
  const std::string flags = "xor r9d, r9d; mov S, [P+32]; adcx S, S; mov S, [P+40]; adox S, S";
  const std::string zero = "mov r9d, 0; jne .L@_other; mov r9d, 1; .L@_other:";
  InstructionSet set{
      {"rax", "rcx", "r8", "rdx", "r9", "rsi"},
      "mov A, [P+0]; mov B, [P+8]; mov C, [P+16]; mov D, [P+24]",
      "mov [rdi+0], A; mov [rdi+8], B; mov [rdi+16], C; mov [rdi+24], D; mov [rdi+32], S; ret;"
      ".L@_part:; adc A, B; ret" +
          snippet_constants(),
      {{flags, "mov r9d, 0"},
       {flags, "mov r9d, 0; adcx S, S"},
       {flags, "mov r9d, 0; adox S, S"},
       {"mov r9d, 1; sub S, 1", zero},
       {"mov r9d, 0; sub S, 1", zero}},
      {"mov eax, 0xffffffff",
       "mov r8d, -2",
       "mov A, 0xfedcba9876543210",
       "xor eax, eax",
       "test edx, edx",
       "test A, B",
       "test A, A",
       "mulx A, B, C",
       "mulx A, A, B",
       "mulx D, A, D",
       "mulx A, D, [P+8]",
       "imul A, B, 19",
       "imul A, [P+8], -3",
       "push A; push B; pop A; pop B",
       "push -5; pop A",
       "call .L@_part",
       "sub rsp, 16; mov [rsp+8], A; add [rsp+8], B; mov C, [rsp+8]; add rsp, 16",
       "push rbp; mov rbp, rsp; sub rsp, 8; and rsp, -64; mov [rsp+0], A; mov B, [rsp+0]; leave",
       "mov S, P; add S, 24; sub S, 8; mov A, [S+-8]",
       "mov r9d, 3; .L@_loop:; add A, B; sub S, 1; jne .L@_loop",
       "mov r9d, 0; .L@_loop:; add A, B; add S, 8; cmp S, 24; jne .L@_loop"}};
  add_forms(set.snippets,
            {"mov", "add", "adc", "sub", "sbb", "cmp", "and", "or", "xor", "adcx", "adox", "cmovc", "cmovnc",
             "imul"},
            {"A, B", "A, A", "A, [P+16]", "A, [rip+.L@_constants+64]"});
  add_forms(set.snippets, {"mov", "add", "adc", "sub", "sbb", "cmp", "and", "or", "xor"},
            {"A, 0", "A, -1", "A, 2147483647"});
  add_forms(set.snippets, {"shl", "shr"}, {"A, 1", "A, 32", "A, 63"});
  add_forms(set.snippets, {"shld", "shrd"}, {"A, B, 1", "A, A, 13", "A, B, 63"});
  return set;
}

InstructionSet vector_instructions(const codegen::Target& target) {
  const bool is_wide = target.lanes == 8;
  const std::string unit = is_wide ? "zmm" : "ymm", move = is_wide ? "vmovdqu64" : "vmovdqu";
  InstructionSet set{{unit + "0", unit + "1", unit + "7", unit + (is_wide ? "31" : "15"), unit + "9", "rsi"}};
  for (int i = 0; i < kSnippetResults; ++i) {
    set.prologue += fmt::format("{} {}, [P+{}];", move, "ABCDS"[i], 8 * target.lanes * i);
    set.epilogue += fmt::format("{} [rdi+{}], {};", move, 8 * target.lanes * i, "ABCDS"[i]);
  }
  set.epilogue += "vzeroupper; ret" + snippet_constants();
  set.probes = {{}};
  set.snippets = {
      move + " A, B", move + " A, [rip+.L@_constants+0]", "vpsubq A, A, B; vpsrlq C, A, 52",
      "vpsllq A, A, 40; vpaddq A, A, B; vpmuludq C, A, D; vpsrlq D, A, 7",
      fmt::format(
          "push rbp; mov rbp, rsp; sub rsp, 128; and rsp, -64; {0} [rsp+64], A; {0} B, [rsp+64]; leave",
          move)};
  const Snippets operands{"A, B, C", "A, A, A", "A, B, [P+64]", "D, A, [rip+.L@_constants+64]"};
  add_forms(set.snippets,
            {"vpaddq", "vpsubq", "vpmuludq", is_wide ? "vpandq" : "vpand", is_wide ? "vpxorq" : "vpxor"},
            operands);
  if (is_wide) add_forms(set.snippets, {"vpmadd52luq", "vpmadd52huq"}, operands);
  add_forms(set.snippets, {"vpsllq", "vpsrlq"}, {"A, B, 0", "A, B, 1", "A, A, 29", "A, B, 63"});
  return set;
}

InstructionSet arm_instructions(int bits) {
  const bool is_64 = bits == 64;
  const std::string branch = is_64 ? "b.ne" : "bne", leave = is_64 ? "ret" : "bx lr";
  const std::string flag = fmt::format("ldr S, [P, #{}]; adds S, S, S", bits / 2);
  const std::string zero = "mov S, #0;" + branch + " .L@_other; mov S, #1; .L@_other:";
  InstructionSet set{.prologue = is_64 ? "mov x9, x30;" : "push {r4, r5, r6, lr};"};
  set.registers = is_64 ? decltype(set.registers){"x3", "x4", "x5", "x16", "x7", "x1"}
                        : decltype(set.registers){"r2", "r3", "r4", "r12", "r5", "r1"};
  for (int i = 0; i < kSnippetResults; ++i) {
    set.prologue += fmt::format("ldr {}, [P, #{}];", "ABCDS"[i], bits / 8 * i);
    set.epilogue += fmt::format("str {}, [{}0, #{}];", "ABCDS"[i], is_64 ? 'x' : 'r', bits / 8 * i);
  }
  set.epilogue += fmt::format("{0}; {1}; .L@_part:; adcs A, A, B; {1}",
                              is_64 ? "mov x30, x9" : "pop {r4, r5, r6, lr}", leave);
  if (is_64) set.epilogue += snippet_constants();
  set.probes = {{flag, "mov S, #0"},
                {flag, "mov S, #0; adc S, S, S"},
                {"mov S, #1; subs S, S, #1", zero},
                {"mov S, #0; subs S, S, #1", zero}};
  Snippets& all = set.snippets;
  all = {"mul A, B, C",
         "mul A, B, A",
         "bl .L@_part",
         "ldr A, [P]",
         "add S, P, #24; sub S, S, #8; ldr A, [S, #-8]",
         "mov S, #8; ldr A, [P, S]",
         "sub sp, sp, #16; str A, [sp, #8]; ldr B, [sp, #8]; add sp, sp, #16",
         "str A, [sp, #-16]!; ldr B, [sp], #16",
         "mov S, #3; .L@_loop:; add A, A, B; subs S, S, #1;" + branch + " .L@_loop"};
  const std::string top = fmt::format("#{}", bits - 1);
  add_forms(all, {"mov", "cmp"}, {"A, B", "A, #0", "A, #255"});
  add_forms(all, {"mvn"}, {"A, B"});
  add_forms(all, {"add", "adds", "adc", "adcs", "sub", "subs", "sbc", "sbcs", "and", "orr", "eor"},
            {"A, B, C", "A, A, A"});
  add_forms(all, {"add", "adds", "sub", "subs", "and", "orr", "eor"},
            {"A, B, #1", "A, B, #0xff", "A, B, C, lsl #5", "A, B, B, lsr " + top, "A, B, C, asr #7"});
  add_forms(all, {"adds", "subs"}, {"A, B, #0"});
  add_forms(all, {"lsl", "lsr", "asr"}, {"A, B, #0", "A, B, #1", "A, A, " + top});
  if (is_64) {
    add_forms(all, {"adds", "adcs", "subs", "sbcs"}, {"A, B, xzr", "A, xzr, B", "A, xzr, xzr", "xzr, A, B"});
    add_forms(all, {"add", "subs"}, {"A, B, #3, lsl #12"});
    add_forms(all, {"madd", "msub"}, {"A, B, C, D", "A, A, A, A"});
    add_forms(all, {"extr"}, {"A, B, C, #1", "A, B, B, #20", "A, A, C, #63"});
    add_forms(all, {"csel", "csinv", "csinc"},
              {"A, B, C, cs", "A, B, C, hs", "A, xzr, xzr, cc", "A, B, B, lo"});
    all.insert(all.end(), {"umulh A, B, C", "mov A, #-19", "ldp A, B, [P, #16]",
                           "mov S, P; ldp S, A, [S, #8]", "stp A, B, [sp, #-16]!; ldp B, A, [sp], #16",
                           ".zw_address S, .L@_constants; ldp A, B, [S, #56]"});
    return set;
  }
  // The assembler writes an instruction with #0xffffffff as its opposite.
  add_forms(all, {"adds", "adcs", "subs", "sbcs", "and"}, {"A, B, #0xffffffff", "A, B, #0x80000000"});
  add_forms(all, {"adcs", "sbcs"}, {"A, B, #0", "A, B, C, lsr #3"});
  add_forms(all, {"umull", "umlal", "umaal"}, {"A, B, C, D", "A, B, A, B", "B, A, A, A"});
  add_forms(all, {"it cc; movcc", "it cs; movcs", "it cc; mvncc", "it cs; mvncs"},
            {"A, B", "A, #0", "D, #0xff000000"});
  all.insert(all.end(), {"mla A, B, C, D", "mvn A, #18", "movw A, #0xfedc", "movt A, #0xfedc",
                         "push {A, B, D}; pop {B, C}; pop {A}"});
  return set;
}

InstructionSet instructions_of(const codegen::Target& target) {
  if (target.lanes > 1) return vector_instructions(target);
  return target.name == "x64" ? x64_instructions() : arm_instructions(target.word_bits);
}

// Every word is an input or a result of its own.
Contract snippet_contract(const std::string& name, int bits) {
  Contract contract{.symbol = name, .may_overlap = false};
  for (int i = 0; i < kSnippetInputs; ++i)
    contract.inputs.push_back({"a", 1, i, 1, 0, power_of_two(bits) - 1});
  contract.results.push_back({{"r", 0, 0, kSnippetResults}});
  return contract;
}

// The last two words give the flags, by their top bits. The first rounds have every pair of flags with
// operands that are equal or all ones.
std::vector<Integer> snippet_inputs(std::mt19937_64& random, int bits, int round) {
  const std::uint64_t ones = codegen::low_mask(bits), half = ones / 2 + 1;
  const std::array<std::uint64_t, 10> edges{0,    1,        ones,       ones,       ones - 1,
                                            half, half - 1, 0xffffffff, ones >> 12, (ones >> 12) + 1};
  std::vector<Integer> words;
  for (int i = 0; i < kSnippetInputs; ++i) {
    if (round < 12) {
      words.emplace_back(i < 4 ? edges.at(round / 4) : (round >> (i - 4) & 1) * half);
    } else {
      words.emplace_back(random() % 2 == 0 ? edges.at(random() % edges.size()) : random() & ones);
    }
  }
  return words;
}

struct FollowedSnippet {
  std::string name, statements;
  Program program;
  std::vector<Term> results;
};

void compare_snippet(const codegen::Target& target, const Assembled& assembled,
                     const FollowedSnippet& snippet) {
  const codegen::Function declaration{
      .name = snippet.name,
      .radix = target.word_bits,
      .parameters = {{"r", true, 1, 0, "", kSnippetResults}, {"a", false, 1, 0, "", kSnippetInputs}}};
  const codegen::Runner run = assembled.runner(declaration);
  std::mt19937_64 random = test::chance_of(snippet.statements);
  codegen::Arguments arguments(declaration, target.lanes, false);
  for (int round = 0; round < (test::sweeps_all() ? 400 : 24);) {
    std::vector<std::vector<Integer>> inputs;
    for (int lane = 0; lane < target.lanes; ++lane) {
      inputs.push_back(snippet_inputs(random, target.word_bits, round++));
      for (int i = 0; i < kSnippetInputs; ++i) arguments.set(1, lane, inputs[lane][i], i);
    }
    run(arguments.pointers());
    for (int lane = 0; lane < target.lanes; ++lane) {
      const std::vector<Integer> values = snippet.program.evaluate(inputs[lane]);
      for (int i = 0; i < kSnippetResults; ++i) {
        ASSERT_EQ(values[snippet.results[i]], arguments.get(0, lane, i))
            << "ABCDS"[i] << " after " << snippet.statements << " on "
            << testing::PrintToString(inputs[lane]);
      }
    }
  }
}

void compare_instructions(const codegen::Target& target, const std::string& definitions = "") {
  if (const auto reason = Assembled::obstacle(target)) GTEST_SKIP() << *reason;
  const InstructionSet set = instructions_of(target);
  const auto& [a, b, c, d, scratch, pointer] = set.registers;
  const Promises promises{std::string(target.name), 3, target.word_bits, target.word_bits, target.lanes};
  std::vector<FollowedSnippet> followed;
  std::vector<int> uses(set.probes.size());
  std::string text = definitions;
  for (const std::string& snippet : set.snippets) {
    for (std::size_t i = 0; i < set.probes.size(); ++i) {
      const std::string name = fmt::format("snippet_{}", followed.size());
      const std::string statements =
          fmt::format("{}; {}; {}", set.probes[i].before, snippet, set.probes[i].after);
      const std::string source = source_of(
          target, name,
          absl::StrReplaceAll(fmt::format("{};{};{}", set.prologue, statements, set.epilogue),
                              {{"A", a}, {"B", b}, {"C", c}, {"D", d}, {"S", scratch}, {"P", pointer}}));
      const Contract contract = snippet_contract(name, target.word_bits);
      const Listing listing = read_listing(kernels_prelude(target) + source);
      try {
        Machine machine = run_kernel(promises, contract, listing);
        const std::vector<Term> results = machine.limbs_of(contract.results[0].operand);
        followed.push_back({name, statements, std::move(machine.program), results});
        text += source;
        ++uses[i];
      } catch (const Unproved& failure) {
        EXPECT_NE(i, 0) << snippet << ": " << failure.what();
      }
    }
  }
  for (const int count : uses) EXPECT_GT(count, 20);
  const codegen::ScratchDirectory folder;
  const Assembled assembled(folder.cache(), target, text);
  for (const FollowedSnippet& snippet : followed) compare_snippet(target, assembled, snippet);
  std::cout << fmt::format("{} snippets ran {}\n", set.snippets.size(), Assembled::where(target));
}

TEST(InstructionMeaning, X64) { compare_instructions(codegen::find_target("x64")); }
TEST(InstructionMeaning, Aarch64) { compare_instructions(codegen::find_target("aarch64")); }
TEST(InstructionMeaning, Armv7InA32) { compare_instructions(codegen::find_target("armv7")); }
TEST(InstructionMeaning, Armv7InThumb) {
  compare_instructions(codegen::find_target("armv7"), "#define __thumb__ 1\n");
}

void compare_on_processor(std::string_view name) {
  const codegen::Target& target = codegen::find_target(name);
  if (const auto reason = codegen::why_not_executable(target)) GTEST_SKIP() << *reason;
  compare_instructions(target);
}

TEST(InstructionMeaning, Avx2) { compare_on_processor("avx2"); }
TEST(InstructionMeaning, Avx512Ifma) { compare_on_processor("avx512ifma"); }

// Two readings of Intel's manual agree, which is less than a processor shows.
TEST(InstructionMeaning, Avx512IfmaEmulated) {
  const codegen::Target& target = codegen::find_target("avx512ifma");
  if (!Assembled::needs_own_emulator(target)) GTEST_SKIP() << "this processor runs it";
  compare_instructions(target);
}

}  // namespace
}  // namespace zeroword::proof
