// The record of 32-bit Arm.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "host/codegen/machines/arm.hpp"
#include "host/codegen/machines/armv7/armv7.hpp"

namespace zeroword::codegen {
namespace {

TemplateValues armv7_values(const Target& target, int /*radix*/) {
  constexpr ArmExtension kNeon{"NEON", 1U << 12, "__ARM_NEON"}, kNone{"UMAAL", 0, "__arm__"};
  return arm_values(kArmv7, "32-bit Arm", "__arm__", needs_feature(target, "neon32") ? kNeon : kNone);
}

CompilerFlags armv7_flags(const Target& target) {
  return {needs_feature(target, "neon32") ? "-march=armv7-a+simd" : "-march=armv7-a+fp", "-marm"};
}

std::string armv7_kept_register(int word) {
  return word == 8 ? "sp" : word < 8 ? fmt::format("r{}", 4 + word) : fmt::format("d{}", 8 + (word - 9) / 2);
}

// Without the attribute, the linker marks a library of assembler alone as soft-float, and the loader passes
// it over.
constexpr GuestSupport kArmv7Guest{"ld-linux-armhf.so.3",
                                   "cortex-a8",
                                   "armv7.S",
                                   armv7_kept_register,
                                   "\n.eabi_attribute Tag_ABI_VFP_args, 1\n",
                                   &kAarch64};

constexpr auto kArmv7Cores = std::to_array<Core>({
    {"cortex-m4", &kArmv7, "armv7", "cortex-m4"},
    {"cortex-a9", &kArmv7, "armv7 neon32", "cortex-a9", true},
    {"cortex-a15", &kArmv7, "armv7 neon32", "cortex-a9"},
    {"cortex-a57-aarch32", &kArmv7, "armv7 neon32", "cortex-a57"},
    {"cortex-a72-aarch32", &kArmv7, "armv7 neon32", "cortex-a57"},
});

bool is_register_pair(const std::string& first, const std::string& second) {
  if (!first.starts_with('r')) return false;
  const long number = std::strtol(&first[1], nullptr, 10);
  return number % 2 == 0 && second == fmt::format("r{}", number + 1);
}

// Offsets are left out: the models know nothing of addresses.
std::string single_transfers(const std::string& mnemonic, const std::string& operands) {
  const std::size_t brace = operands.find('{');
  const bool is_stack = brace == 0;
  const std::string base = is_stack ? "sp" : operands.substr(0, operands.find_first_of("!,"));
  const bool loads = mnemonic.find("ldm") != std::string::npos || mnemonic.find("pop") != std::string::npos;
  const std::string transfer =
      fmt::format("{}{}", mnemonic.starts_with('v') ? "v" : "", loads ? "ldr" : "str");

  std::vector<std::string> registers;
  std::istringstream list(operands.substr(brace + 1));
  for (std::string name; list >> name;) {
    name.pop_back();  // the comma or brace
    registers.push_back(name == "pc" ? "lr" : name);
  }
  // Every load needs the old base.
  std::ranges::stable_partition(registers, [&](const std::string& name) { return name != base; });
  std::string lines;
  for (std::size_t i = 0; i < registers.size(); ++i) {
    if (i + 1 < registers.size() && is_register_pair(registers[i], registers[i + 1])) {
      lines += fmt::format("{}d {}, {}, [{}]\n", transfer, registers[i], registers[i + 1], base);
      ++i;
    } else {
      lines += fmt::format("{} {}, [{}]\n", transfer, registers[i], base);
    }
  }
  const bool moves_base = is_stack || operands.find('!') != std::string::npos;
  return moves_base ? lines + fmt::format("add {0}, {0}, #8\n", base) : lines;
}

// A transfer of several registers becomes one transfer for every 64 bits where the registers allow, and else
// for every register: the models refuse it, or ignore its length.
std::string armv7_for_model(const std::string& instruction) {
  const std::string mnemonic = instruction.substr(0, instruction.find(' '));
  const std::string_view stem = std::string_view(mnemonic).substr(mnemonic.starts_with('v') ? 1 : 0);
  for (const char* several : {"ldm", "stm", "push", "pop"}) {
    if (stem.starts_with(several)) return single_transfers(mnemonic, instruction.substr(mnemonic.size() + 1));
  }
  return arm_for_model(instruction);
}

// The M profile runs nothing but Thumb-2.
EstimateTools armv7_estimate_tools(const Core& core) {
  const bool is_thumb = core.name.starts_with("cortex-m");
  return {.llvm_triple = is_thumb ? "thumbv7em-none-eabi" : "armv7a-linux-gnueabihf",
          .llvm_attributes = is_thumb ? "" : "+neon",
          .compiler_flags = is_thumb ? CompilerFlags{"-march=armv7e-m+fp", "-mthumb"} : armv7_flags({}),
          .assembler_flags = is_thumb ? CompilerFlags{} : CompilerFlags{"-mfpu=neon"},
          .directives = is_thumb ? ".syntax unified\n.thumb\n" : ".syntax unified\n.arm\n",
          .caller =
              "ldr r0, =array0\nldr r1, =array1\nldr r2, =array2\nldr r3, =array3\n"
              "bl {}\nmov r0, #0\nmov r7, #1\nsvc #0\n",
          .comment = "@",
          .for_model = armv7_for_model};
}

}  // namespace

constinit const Architecture kArmv7{.address_bits = 32,
                                    .add_targets = add_armv7_targets,
                                    .add_recipes = add_armv7_recipes,
                                    .instruction_set = "armv7",
                                    .processor_template = "arm_processor.c",
                                    .processor_values = armv7_values,
                                    .triplet = "arm-linux-gnueabihf",
                                    .debian_name = "armhf",
                                    .emulator = "qemu-arm",
                                    .compiler_flags = armv7_flags,
                                    .guest = &kArmv7Guest,
                                    .cores = kArmv7Cores,
                                    .estimate_tools = armv7_estimate_tools};

}  // namespace zeroword::codegen
