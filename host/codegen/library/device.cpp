#include "host/codegen/library/device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/codegen/library/reference.hpp"
#include "host/codegen/library/templates.hpp"
#include "host/codegen/machines/cuda/ptx.hpp"

namespace zeroword::field {
namespace {

// Two accumulators and the operands of a longer number no longer fit a thread's 255 registers.
constexpr int kMostUnrolledLimbs = 40;

std::string device_test_text(const Plan& plan) {
  constexpr int kCases = 12;
  const Reference flint(plan.layout, 2);
  std::mt19937_64 random(plan.layout.p().low_word());
  const std::vector<Element> samples = flint.samples(plan.layout, kCases, random);
  std::string text;
  for (int i = 0; i < kCases; ++i) {
    const Element &a = samples[i], &b = samples[kCases - 1 - i];
    for (const Element& element : {a, b, flint.add(a, b), flint.sub(a, b), flint.mul(a, b), flint.inv(a),
                                   flint.sqrt(flint.mul(a, a)).value_or(a), flint.pow(a, b[0])}) {
      std::vector<int> bytes;
      for (const Integer& number : element) append_bytes(bytes, number, (plan.layout.p().bits() + 7) / 8);
      text += fmt::format("\n    {},", fmt::join(bytes, ","));
    }
  }
  return fill_template(
      "test.cu", plan.name,
      {{"HEADING", file_heading(plan.name, " * ")}, {"CASES", std::to_string(kCases)}, {"BYTES", text}});
}

}  // namespace

Plan device_plan(Request request) {
  if (request.radix != 0 && request.radix != 32) throw InputError("the target cuda has limbs of 32 bits");
  // The recipes that fit are those of `portable` in this radix. What the request pins comes first, and stays.
  request.target = "portable";
  request.radix = 32;
  if (request.p.bits() > 32 * kMostUnrolledLimbs) {
    request.algorithms.emplace_back("looped-4");
  } else {
    const bool is_friendly = (request.p + 1).trailing_zeros() >= 32;
    request.algorithms.emplace_back(is_friendly ? "friendly" : "coarse");
    request.algorithms.emplace_back(is_friendly ? "rows" : "generic-rows");
  }
  Plan plan = likeliest_plan(request);
  const bool has_own_carries = std::ranges::any_of(plan.recipes, [](const auto& entry) {
    const std::string& name = entry.second->name;
    return name.starts_with("looped") || name.starts_with("delayed") || name == "strips";
  });
  plan.target = has_own_carries ? &codegen::looping_cuda_target() : &codegen::cuda_target();
  return plan;
}

std::string device_library(const Plan& plan, std::span<const Part> parts) {
  const Sources sources = library_sources(plan, parts, Packaging::kJoined);
  return fmt::format("{0}\n#ifndef {1}_IS_DEFINED\n#define {1}_IS_DEFINED\n{2}{3}#endif\n",
                     sources.header.text, plan.name, sources.kernels.text, sources.functions.text);
}

std::vector<SourceFile> device_files(const Plan& plan, std::span<const Part> parts) {
  return {
      {plan.name + ".cuh", device_library(plan, parts)},
      {plan.name + "_test.cu", device_test_text(plan)},
      {"Makefile", fill_template("cuda.mk", plan.name, {{"HASH_HEADING", file_heading(plan.name, "# ")}})}};
}

}  // namespace zeroword::field
