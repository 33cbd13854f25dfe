#include "host/codegen/library/wiping.hpp"

#include <algorithm>
#include <vector>

#include "host/codegen/library/templates.hpp"

namespace zeroword::field {
namespace {

// The most words that are live at once: an allocator that reuses its slots needs no more of them.
int most_live_words(const codegen::Function& function) {
  std::vector<bool> is_live(function.values), is_double(function.values);
  for (const codegen::Instruction& instruction : function.instructions)
    is_double[instruction.results[0].id] = instruction.is_double;
  int live = 0, most = 0;
  const auto set = [&](codegen::Value value, bool state) {
    if (value.is_zero() || is_live[value.id] == state) return;
    is_live[value.id] = state;
    live += (state ? 1 : -1) * (is_double[value.id] ? 2 : 1);
  };
  for (auto each = function.instructions.rbegin(); each != function.instructions.rend(); ++each) {
    for (const codegen::Value result : each->results) set(result, false);
    for (const codegen::Value input : codegen::all_inputs(*each)) set(input, true);
    most = std::max(most, live);
  }
  return most;
}

// An instruction has at most two results and two temporaries, each of up to two words.
int unoptimised_stack_bytes(const codegen::Function& function) {
  int deepest_part = 0;
  for (const codegen::Function& part : function.parts)
    deepest_part = std::max(deepest_part, unoptimised_stack_bytes(part));
  return 64 * static_cast<int>(function.instructions.size()) + 8 * function.scratch_limbs + deepest_part;
}

}  // namespace

int kernel_stack_bytes(const Plan& plan, const codegen::Function& function) {
  constexpr int kSavedRegisters = 256;  // with the return address, the red zone and alignment
  constexpr int kWindowsEntry = 192;
  constexpr int kLongestSveVector = 256;
  const codegen::Target& target = *plan.target;
  const int row = target.lanes * target.register_bits / 8;
  // Such a kernel holds a few numbers in vectors: up to nine elements' worth were seen on its stack.
  if (function.across) return 24 * plan.layout.size() * row + 4 * kSavedRegisters;
  int deepest_part = 0;
  for (const codegen::Function& part : function.parts)
    deepest_part = std::max(deepest_part, kernel_stack_bytes(plan, part));
  // Some emitters reorder the instructions, or split values. A C compiler also shares its slots less well.
  const int slots = (target.language == codegen::Language::kC ? 4 : 2) * most_live_words(function);
  // SVE's first 256 slots have the length of the processor's vectors.
  const int long_slots = target.features.ends_with("sve") ? std::min(slots, 256) : 0;
  return (function.scratch_limbs + slots - long_slots) * row + long_slots * kLongestSveVector + deepest_part +
         kSavedRegisters + (function.is_part ? 0 : kWindowsEntry);
}

std::string wiped_text(const Plan& plan, const Wiped& function) {
  const auto named = [&](const std::string& text) { return fill_text(text, plan.name, {}); };
  return fill_template("wiped.c", plan.name,
                       {{"HEAD", named(function.head)},
                        {"WORK", named(function.work)},
                        {"PARAMETERS", named(function.parameters)},
                        {"ARGUMENTS", function.arguments},
                        {"BYTES", named(function.bytes)}});
}

std::string wiping_text(const Plan& plan, std::span<const codegen::Function> functions) {
  int in_fp = 0, in_fp2 = 0;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const int bytes = kernel_stack_bytes(plan, functions[i]);
    in_fp2 = std::max(in_fp2, bytes);
    if (!kernel_operations()[i].starts_with("fp2-")) in_fp = std::max(in_fp, bytes);
  }
  return fill_template("wiping.c", plan.name,
                       {{"KERNEL_STACK", std::to_string(in_fp)},
                        {"QUADRATIC_KERNEL_STACK", std::to_string(in_fp2)},
                        {"HAS_KERNELS_IN_C", plan.target->language == codegen::Language::kC ? "1" : "0"}});
}

std::string kernels_wiping_text(const Plan& plan, std::span<const codegen::Function> functions) {
  int bytes = 0;
  for (const codegen::Function& function : functions)
    bytes = std::max(bytes, unoptimised_stack_bytes(function));
  return fill_template("wiping_kernels.c", plan.name, {{"UNOPTIMISED_STACK", std::to_string(bytes)}});
}

}  // namespace zeroword::field
