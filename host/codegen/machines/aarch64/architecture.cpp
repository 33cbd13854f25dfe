// The record of AArch64.
#include <fmt/core.h>

#ifdef __aarch64__
#include <sched.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

#include <fstream>
#endif

#include "host/codegen/ir/vectors/code.hpp"
#include "host/codegen/machines/aarch64/aarch64.hpp"
#include "host/codegen/machines/arm.hpp"

namespace zeroword::codegen {
namespace {

TemplateValues aarch64_values(const Target& target, int /*radix*/) {
  static const std::map<std::string, ArmExtension> by_last_feature{
      {"aarch64", {"no extension", 0, "__aarch64__"}},
      {"neon", {"NEON", 1U << 1, "__ARM_NEON"}},
      {"sve", {"SVE", 1U << 22, "__ARM_FEATURE_SVE"}},
      {"sve512", {"SVE of 512 bits", 1U << 22, "__ARM_FEATURE_SVE", 64}}};
  return arm_values(kAarch64, "AArch64", "__aarch64__", by_last_feature.at(features_of(target).back()));
}

CompilerFlags aarch64_flags(const Target& target) {
  return needs_feature(target, "sve") ? CompilerFlags{"-march=armv8.2-a+sve"} : CompilerFlags{};
}

std::string aarch64_kept_register(int word) {
  return word == 11 ? "sp" : word < 11 ? fmt::format("x{}", 19 + word) : fmt::format("d{}", word - 4);
}

constexpr GuestSupport kAarch64Guest{"ld-linux-aarch64.so.1", "cortex-a53", "aarch64.S",
                                     aarch64_kept_register};

constexpr auto kAarch64Cores = std::to_array<Core>({
    {"cortex-a53", &kAarch64, "aarch64 neon", "cortex-a53"},
    {"cortex-a55", &kAarch64, "aarch64 neon", "cortex-a55"},
    {"cortex-a57", &kAarch64, "aarch64 neon", "cortex-a57"},
    {"cortex-a72", &kAarch64, "aarch64 neon", "cortex-a57", true},
    {"cortex-a510", &kAarch64, "aarch64 neon sve", "cortex-a510", false, 128},
    {"cortex-a710", &kAarch64, "aarch64 neon sve", "neoverse-n2", false, 128},
    {"neoverse-n1", &kAarch64, "aarch64 neon", "neoverse-n1"},
    {"neoverse-n2", &kAarch64, "aarch64 neon sve", "neoverse-n2", false, 128},
    {"neoverse-v1", &kAarch64, "aarch64 neon sve", "neoverse-v1", true, 256},
    {"neoverse-v2", &kAarch64, "aarch64 neon sve", "neoverse-v2", false, 128},
    {"a64fx", &kAarch64, "aarch64 neon sve sve512", "a64fx", true, 512},
});

EstimateTools aarch64_estimate_tools(const Core& core) {
  return {.llvm_triple = "aarch64-linux-gnu",
          .assembler_flags = aarch64_flags({.features = core.features}),
          .caller =
              "ldr x0, =array0\nldr x1, =array1\nldr x2, =array2\nldr x3, =array3\n"
              "bl {}\nmov x0, #0\nmov x8, #93\nsvc #0\n",
          .comment = "//",
          .for_model = arm_for_model};
}

#ifdef __aarch64__
// From the auxiliary vector: under an emulator, /proc/cpuinfo describes the host instead.
std::vector<std::string> aarch64_features() {
  std::vector<std::string> features;
  // Not armv7, even where the core has it: a 64-bit process cannot load that code.
  features.emplace_back("aarch64");
  const auto capabilities = getauxval(AT_HWCAP);
  if ((capabilities & HWCAP_ASIMD) != 0) features.emplace_back("neon");
  if ((capabilities & HWCAP_SVE) != 0) features.emplace_back("sve");
  if (const int bytes = prctl(PR_SVE_GET_VL); bytes > 0 && (bytes & PR_SVE_VL_LEN_MASK) == 64)
    features.emplace_back("sve512");
  return features;
}

std::string aarch64_model() {
  cpu_set_t allowed;
  const bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  std::ifstream cores("/proc/cpuinfo");
  return arm_core_names(cores, [&](int core) { return !is_known || CPU_ISSET(core, &allowed); }).value_or("");
}
#endif

}  // namespace

constinit const Architecture kAarch64{
    .add_targets = add_aarch64_targets,
    .vector_unit = across::Unit::kSve,
    .instruction_set = "aarch64",
    .processor_template = "arm_processor.c",
    .processor_values = aarch64_values,
    .triplet = "aarch64-linux-gnu",
    .debian_name = "arm64",
    .emulator = "qemu-aarch64",
    .compiler_flags = aarch64_flags,
    .guest = &kAarch64Guest,
    .cores = kAarch64Cores,
    .estimate_tools = aarch64_estimate_tools,
#ifdef __aarch64__
    .host_features = aarch64_features,
    .host_model = aarch64_model,
#endif
};

}  // namespace zeroword::codegen
