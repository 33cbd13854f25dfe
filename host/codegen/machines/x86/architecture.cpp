// The record of x86-64.
#include <fmt/format.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "host/codegen/ir/vectors/code.hpp"
#include "host/codegen/machines/x86/x86.hpp"

namespace zeroword::codegen {
namespace {

TemplateValues x86_values(const Target& target, int /*radix*/) {
  struct Bits {
    unsigned cpuid = 0;  // in EBX of leaf 7
    unsigned xcr0 = 0;
    unsigned later = 0;  // in ECX of leaf 7
  };
  static const std::map<std::string, Bits> known{
      {"bmi2", {1U << 8}},
      {"adx", {1U << 19}},
      {"avx2", {1U << 5, 0x6}},
      {"avx512f", {1U << 16, 0xe6}},
      {"avx512ifma", {1U << 21, 0xe6}},
      // With DQ, BW and VL.
      {"avx512vbmi", {1U << 17 | 1U << 30 | 1U << 31, 0xe6, 1U << 1}},
      {"avx512vpopcntdq", {0, 0xe6, 1U << 14}}};
  const std::vector<std::string> features = features_of(target);
  Bits needed;
  for (const std::string& feature : features) {
    needed.cpuid |= known.at(feature).cpuid;
    needed.xcr0 |= known.at(feature).xcr0;
    needed.later |= known.at(feature).later;
  }
  const std::string listed = fmt::format("{}", fmt::join(features, " and "));
  return {{"NEEDS", "It needs x86-64 with " + listed + "."},
          {"FEATURES", listed},
          {"CROSS_HINT", ""},
          {"CPUID_BITS", fmt::format("{:#x}", needed.cpuid)},
          {"LATER_CPUID_BITS", fmt::format("{:#x}", needed.later)},
          {"XCR0_BITS", fmt::format("{:#x}", needed.xcr0)}};
}

constexpr auto kX86Cores = std::to_array<Core>({
    {"skylake", &kX86, "bmi2 adx avx2", "skylake"},
    {"skylake-avx512", &kX86, "bmi2 adx avx2 avx512f", "skylake-avx512"},
    {"znver3", &kX86, "bmi2 adx avx2", "znver3", true},
    {"icelake-server", &kX86, "bmi2 adx avx2 avx512f avx512ifma avx512vbmi avx512vpopcntdq", "icelake-server",
     true},
    {"znver4", &kX86, "bmi2 adx avx2 avx512f avx512ifma avx512vbmi avx512vpopcntdq", "znver4"},
});

std::string x86_for_model(const std::string& instruction) {
  return instruction.starts_with("callq") || instruction.starts_with("retq") ? "jmp .\n" : instruction + "\n";
}

// qemu has no AVX-512. No vector instruction decides a branch, so the program takes its path without them.
std::string x86_for_emulator(const std::string& instruction, std::size_t bytes) {
  if (!instruction.starts_with('v') && !instruction.starts_with('k')) return "";
  return std::string(bytes - 1, '\x66') + '\x90';
}

EstimateTools x86_estimate_tools(const Core& /*core*/) {
  return {.llvm_triple = "x86_64-linux-gnu",
          .caller =
              "lea array0(%rip), %rdi\nlea array1(%rip), %rsi\nlea array2(%rip), %rdx\n"
              "lea array3(%rip), %rcx\ncall {}\nmov $0, %edi\nmov $60, %eax\nsyscall\n",
          .comment = "#",
          .for_model = x86_for_model,
          .for_emulator = x86_for_emulator};
}

#ifdef __x86_64__
std::vector<std::string> x86_features() {
  std::vector<std::string> features;
  std::array<unsigned, 4> leaf{};
  __get_cpuid_count(7, 0, &leaf[0], &leaf[1], &leaf[2], &leaf[3]);
  if ((leaf[1] & bit_BMI2) != 0) features.emplace_back("bmi2");
  if ((leaf[1] & bit_ADX) != 0) features.emplace_back("adx");
  // These also ask whether the system saves the vector registers.
  if (__builtin_cpu_supports("avx2")) features.emplace_back("avx2");
  if (__builtin_cpu_supports("avx512f")) features.emplace_back("avx512f");
  if (__builtin_cpu_supports("avx512ifma")) features.emplace_back("avx512ifma");
  // Every processor with VBMI has these three too, and the code that needs it uses them.
  const bool has_all_widths = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                              __builtin_cpu_supports("avx512vl");
  if (has_all_widths && __builtin_cpu_supports("avx512vbmi")) features.emplace_back("avx512vbmi");
  if (__builtin_cpu_supports("avx512vpopcntdq")) features.emplace_back("avx512vpopcntdq");
  return features;
}

std::string x86_model() {
  std::array<unsigned, 13> brand{};  // 48 characters and a terminator
  for (unsigned i = 0; i < 3; ++i) {
    __get_cpuid(0x80000002 + i, &brand[4 * i], &brand[4 * i + 1], &brand[4 * i + 2], &brand[4 * i + 3]);
  }
  return reinterpret_cast<const char*>(brand.data());
}
#endif

}  // namespace

constinit const Architecture kX86{
    .add_targets = add_x86_targets,
    .vector_unit = across::Unit::kAvx512,
    .instruction_set = "x86_64",
    .processor_template = "x86_processor.c",
    .processor_values = x86_values,
    .triplet = "x86_64-linux-gnu",
    .debian_name = "amd64",
    .emulator = "qemu-x86_64",
    .cores = kX86Cores,
    .estimate_tools = x86_estimate_tools,
#ifdef __x86_64__
    .host_features = x86_features,
    .host_model = x86_model,
#endif
};

}  // namespace zeroword::codegen
