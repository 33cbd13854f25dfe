#include "host/codegen/library/sources.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "host/base/errors.hpp"
#include "host/codegen/ir/count.hpp"
#include "host/codegen/library/addition_chain.hpp"
#include "host/codegen/library/api.hpp"
#include "host/codegen/library/conveniences.hpp"
#include "host/codegen/library/derived_kernels.hpp"
#include "host/codegen/library/device.hpp"
#include "host/codegen/library/division_steps.hpp"
#include "host/codegen/library/initialiser.hpp"
#include "host/codegen/library/linkage.hpp"
#include "host/codegen/library/self_test.hpp"
#include "host/codegen/library/templates.hpp"
#include "host/codegen/library/wiping.hpp"
#include "host/codegen/limbs/layout.hpp"
#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/machines/target.hpp"
#include "host/codegen/run/cache.hpp"

namespace zeroword::field {
namespace {

// NAME_bench.c, which times a library where zeroword itself does not run. host/import/board_log.hpp reads
// what it prints.

// `functions` are the plan's kernels as generated, in the order of kernel_operations(). The operations that
// are built on them get `library_hash` as their code hash.
std::string board_bench_text(const Plan& plan, Values values, std::span<const codegen::Function> functions,
                             const std::string& library_hash) {
  // The catalogue's times are those of the default i², on which the root in Fp depends too.
  const bool is_default = plan.layout.nonresidue() == codegen::default_nonresidue(plan.layout.p());
  values["IS_DEFAULT_FIELD"] = is_default ? "1" : "0";
  std::string rows;
  const auto add_row = [&](std::string_view operation, std::string_view algorithm, int multiplications,
                           const std::string& hash) {
    if (!is_default && (operation.starts_with("fp2") || operation == "sqrt")) return;
    std::string chain(operation);
    std::ranges::replace(chain, '-', '_');
    rows += fmt::format("    {{{}_chain_of_{}, \"{}\", \"{}\", {},\n     \"{}\"}},\n", plan.name,
                        chain.starts_with("fp2") ? "quadratic" + chain.substr(3) : chain, operation,
                        algorithm, multiplications, hash);
  };
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const std::string_view operation = kernel_operations()[i];
    // The hash is the one that `bench` gives the same kernel.
    add_row(operation, plan.recipes.at(operation)->name, codegen::count(functions[i]).multiplications,
            codegen::digest(plan.target->emit(functions[i])));
  }
  for (const char* operation : {"inv", "sqrt", "pow", "legendre", "fp2-inv", "fp2-sqrt"})
    add_row(operation, "library", 0, library_hash);
  values["OPERATIONS"] = rows;
  values["SYSTEM"] = fill_template("bench_system.c", plan.name, values);
  return fill_template("bench.c", plan.name, values);
}

// What a library's text says about its target: words, lanes, and how to ask the processor for instructions.

// The bits of fp_scalar, in which the library's C computes.
int scalar_bits(const codegen::Target& target) { return target.architecture->address_bits; }

Values target_values(const codegen::Target& target, int radix) {
  Values values = target.architecture->processor_values(target, radix);
  const int row_bytes = target.word_bits / 8 * target.lanes;
  values.insert(
      {{"TARGET", std::string(target.name)},
       {"FLAGS", std::string(target.features)},
       {"WORD_BITS", std::to_string(target.word_bits)},
       {"SCALAR_BITS", std::to_string(scalar_bits(target))},
       {"LANES", std::to_string(target.lanes)},
       {"TRUE", fmt::format("0x{:X}", codegen::low_mask(target.lanes == 1 ? 32 : target.lanes))},
       {"ALIGNED", target.lanes == 1 ? "" : fmt::format(" __attribute__((aligned({})))", row_bytes)}});
  return values;
}

// The template that defines fp_is_supported.
std::string_view processor_template(const codegen::Target& target) {
  return target.architecture->processor_template;
}

std::string limbs_text(const codegen::Layout& layout, const Integer& value) {
  return limbs_initialiser(value, layout.radix(), layout.size());
}

// The C function with that head, which raises to a fixed power.
std::string power_text(const Plan& plan, const std::string& head, const Integer& exponent,
                       const char* in_words) {
  const AdditionChain chain = addition_chain(exponent);
  std::vector<std::string> steps;
  steps.reserve(chain.steps.size());
  for (const ChainStep& step : chain.steps)
    steps.push_back(fmt::format("{{{}, {}, {}, {}}}", step.to, step.from, step.squarings, step.factor));
  return fill_template("chain.c", plan.name,
                       {{"FUNCTION", fill_text(head, plan.name, {})},
                        {"EXPONENT", in_words},
                        {"CHAIN", initialiser(steps, 6, "      ")},
                        {"SLOTS", std::to_string(chain.slots())},
                        {"SQUARINGS", std::to_string(chain.squarings())},
                        {"PRODUCTS", std::to_string(chain.multiplications())}});
}

Values root_values(const Plan& plan) {
  const codegen::Layout& layout = plan.layout;
  const Integer& p = layout.p();
  const int two_adicity = (p - 1).trailing_zeros();
  const Integer q = (p - 1) >> two_adicity;
  const auto nonresidue_to = [&](const Integer& exponent) {
    return limbs_text(layout, ((layout.nonresidue() % p).pow_mod(exponent, p) << layout.r_bits()) % p);
  };
  return {{"TWO_ADICITY", std::to_string(two_adicity)},
          {"ROOT_OF_UNITY", nonresidue_to(q)},
          {"NONRESIDUE_POWER", nonresidue_to(q >> 1)},
          {"LEVELS", std::to_string(std::bit_width(static_cast<unsigned>(two_adicity)))},
          {"SQRT", fill_template("sqrt.c", plan.name, {})},
          {"SQRT2", fill_template("sqrt2.c", plan.name, {})},
          // Inlined twice, as for 2^32 − 5, it has its table laid over a live variable by NVRTC 13.0.
          {"ROOT_POWER", power_text(plan, "FP_LOCAL FP_APART void fp_root_power", q >> 1, "(q - 1)/2")}};
}

// For each bit of p, a power takes one squaring in all lanes at once. Division steps take the time of about
// six products of limbs in each lane, or twelve in digits of 30 bits. One squaring alone is mostly latency.
bool prefers_division_steps(const Plan& plan) {
  const int products = plan.layout.size() * plan.layout.size(), lanes = plan.target->lanes;
  if (scalar_bits(*plan.target) == 32 || plan.is_for_gpu()) return products > 12 * lanes;
  return lanes == 1 ? plan.layout.p().bits() > 32 : products > 6 * lanes;
}

std::string inversion_text(const Plan& plan, std::span<const Part> parts) {
  const codegen::Layout& layout = plan.layout;
  const std::string steps = lane_inversion_text(plan.name, {.p = layout.p(),
                                                            .radix = layout.radix(),
                                                            .limbs = layout.size(),
                                                            .r_bits = layout.r_bits(),
                                                            .scalar_bits = scalar_bits(*plan.target)});
  if (prefers_division_steps(plan)) {
    return steps +
           fill_text("\nFP_API void fp_inv(fp_t *r, const fp_t *a) { fp_invert_lanes(r, a, FP_LANES); }\n",
                     plan.name, {});
  }
  return (std::ranges::any_of(parts, &Part::inverts_some_lanes) ? steps + "\n"
                                                                : "\n/* ---- Inversion ---- */\n\n") +
         power_text(plan, "FP_API void fp_inv", layout.p() - 2, "p - 2");
}

std::string text_of_parts(std::span<const Part> parts, std::string Part::* member,
                          const std::string& before = "") {
  std::string text;
  for (const Part& part : parts) {
    if (!(part.*member).empty()) text.append(before).append(part.*member);
  }
  return text;
}

Values plan_values(const Plan& plan, std::span<const Part> parts) {
  const codegen::Layout& layout = plan.layout;
  const Integer& p = layout.p();
  const auto r_to = [&](int exponent) {
    return limbs_text(layout, power_of_two(exponent * layout.r_bits()) % p);
  };
  const int scalar = scalar_bits(*plan.target);
  Values values{{"HEADING", file_heading(plan.name, " * ")},
                {"HASH_HEADING", file_heading(plan.name, "# ")},
                {"NAME", plan.name},
                {"COMMAND", command_line(plan) + text_of_parts(parts, &Part::algorithms, ",") +
                                text_of_parts(parts, &Part::flag, " ")},
                {"FP", declarations_text(plan, 1, false)},
                {"FP2", declarations_text(plan, 2, false)},
                {"LINKAGE", std::string(linkage_of(plan))},
                {"INCLUDES", plan.is_for_gpu() ? fill_template("ptx.cuh", plan.name, {})
                                               : "#include <stddef.h>\n#include <stdint.h>\n"},
                {"PARTS", text_of_parts(parts, &Part::declarations, "\n")},
                {"PRIME", p.hex()},
                {"BITS", std::to_string(p.bits())},
                {"BYTES", std::to_string((p.bits() + 7) / 8)},
                {"RADIX", std::to_string(layout.radix())},
                {"LIMBS", std::to_string(layout.size())},
                {"WIDTH", std::to_string(layout.width())},
                {"FORM", layout.is_plain() ? "Plain" : "Montgomery's"},
                {"R", layout.is_plain() ? "1" : fmt::format("2^{}", layout.r_bits())},
                {"LIMIT", layout.is_lazy() ? (layout.element_limit() / p).decimal() + "p" : "p"},
                {"IS_LAZY", layout.is_lazy() ? "1" : "0"},
                {"IS_MONTGOMERY", layout.is_plain() ? "0" : "1"},
                {"R_BITS", std::to_string(layout.r_bits())},
                {"HAS_DERIVED_KERNELS", has_derived_kernels(plan) ? "1" : "0"},
                {"FULL_WORDS", std::to_string((p + 1).trailing_zeros() / scalar)},
                {"NONRESIDUE", std::to_string(layout.nonresidue())},
                {"MODULUS_WORDS", limbs_text(codegen::Layout(p, scalar), p)},
                {"MODULUS", limbs_text(layout, p)},
                {"R1", r_to(1)},
                {"R2", r_to(2)}};
  values.merge(target_values(*plan.target, layout.radix()));
  if (plan.is_for_gpu()) values["NEEDS"] = "It needs CUDA C++17. These are device functions.";
  std::string facts;
  for (const char* key : {"PRIME", "RADIX", "LIMBS", "LANES", "WORD_BITS", "R", "LIMIT", "NONRESIDUE"})
    facts += values.at(key) + " ";
  values["LAYOUT"] = fmt::format("{}_prime_and_layout_{}", plan.name, codegen::digest(facts).substr(0, 16));
  return values;
}

// Its frames hold 16 powers, a factor and a mask for each power.
std::string pow_text(const Plan& plan, const std::string& degree) {
  return fill_template("power.c", plan.name, {{"FIELD", plan.name + degree}}) +
         wiped_text(
             plan,
             {.head = fmt::format("FP_API void fp{}_pow", degree),
              .work = fmt::format("fp{}_windows", degree),
              .parameters = fmt::format(
                  "fp{0}_t *r, const fp{0}_t *a, const uint8_t *exponents, size_t length", degree),
              .arguments = "r, a, exponents, length",
              .bytes = fmt::format(
                  "18 * sizeof(fp{0}_t) + (96 + 32 * FP_LANES) * sizeof(fp_scalar) + FP{0}_KERNEL_STACK",
                  degree)});
}

std::string functions_text(const Plan& plan, std::span<const Part> parts,
                           std::span<const codegen::Function> functions, Packaging packaging, Values values) {
  values.merge(root_values(plan));
  // Whether the symbol of 2·R is −1. That of 2 is where p is 3 or 5 modulo 8.
  const bool is_negated = plan.layout.r_bits() % 2 == 0 && (plan.layout.p() + 2) % 8 > 4;
  values["FIRST_TURNS"] = is_negated ? "2" : "0";
  values["HAS_DIVISION_STEPS"] = prefers_division_steps(plan) ? "1" : "0";
  std::string text = fill_template("basics.c", plan.name, values) + inversion_text(plan, parts);
  for (const char* part : {"roots.c", "symbol.c", "quadratic.c"})
    text += fill_template(part, plan.name, values);
  text += wiping_text(plan, functions) + pow_text(plan, "") + pow_text(plan, "2");
  if (packaging != Packaging::kJoinedCore) text += conveniences_text(plan);
  return text + fill_template(processor_template(*plan.target), plan.name, values) +
         text_of_parts(parts, &Part::functions);
}

// A kernel in C takes words, and the header's function takes elements. The one is inlined into the other.
std::string kernel_in_c(const Plan& plan, codegen::Function function, bool is_quadratic) {
  const std::string exported = function.name;
  function.name += "_words";
  std::string words, elements, arguments;
  for (const codegen::Parameter& parameter : function.parameters) {
    const char* separator = arguments.empty() ? "" : ", ";
    const char* constant = parameter.is_output ? "" : "const ";
    const std::string type = parameter.name == "k"   ? "uint64_t"
                             : parameter.name == "t" ? plan.name + "_wide_t"
                                                     : plan.name + (is_quadratic ? "2_t" : "_t");
    words += fmt::format("{}{}uint64_t *", separator, constant);
    elements += fmt::format("{}{}{} *{}", separator, constant, type, parameter.name);
    arguments += fmt::format("{}({}uint64_t *){}", separator, constant, parameter.name);
  }
  return fill_template("kernel.c", plan.name,
                       {{"KERNEL", function.name},
                        {"WORDS", words},
                        {"TEXT", plan.target->emit(function)},
                        {"FUNCTION", exported},
                        {"ELEMENTS", elements},
                        {"ARGUMENTS", arguments}});
}

// In the order of kernel_operations().
std::vector<codegen::Function> kernel_functions(const Plan& plan) {
  std::vector<codegen::Function> functions;
  for (const std::string_view operation : kernel_operations()) {
    functions.push_back(codegen::generate(plan.layout, codegen::find_operation(operation),
                                          *plan.recipes.at(operation), *plan.target));
  }
  return functions;
}

std::string kernels_text(const Plan& plan, std::vector<codegen::Function> functions,
                         const std::string& prologue) {
  const bool is_c = plan.target->language == codegen::Language::kC;
  std::string text =
      fmt::format("/* {}\n *\n * The kernels, each under its contract. */\n", file_heading(plan.name, " * "));
  text += prologue;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const std::string_view operation = kernel_operations()[i];
    const codegen::Recipe& recipe = *plan.recipes.at(operation);
    codegen::Function& function = functions[i];
    const bool is_quadratic = operation.starts_with("fp2-");
    function.name = kernel_symbol(plan.name, operation);
    text += fmt::format("\n/* ---- {}, by the algorithm {} ---- */\n\n", function.name, recipe.name);
    text += contract_above(plan, function,
                           operation_contract(plan.layout, operation,
                                              codegen::find_operation(operation).parameters(plan.layout)));
    text += is_c ? kernel_in_c(plan, function, is_quadratic) : plan.target->emit(function);
  }
  for (auto& [operation, function] : derived_kernels(plan)) {
    function.name = kernel_symbol(plan.name, operation);
    text += fmt::format("\n/* ---- {} ---- */\n\n", function.name);
    text += contract_above(plan, function, operation_contract(plan.layout, operation, function.parameters));
    text += plan.target->emit(function);
  }
  return is_c ? text + kernels_wiping_text(plan, functions) : text;
}

Sources sources_around(const Plan& plan, std::span<const Part> parts,
                       std::vector<codegen::Function> functions, Values values, Packaging packaging,
                       const ProofScope& scope = {}) {
  if (!scope.is_wanted) values["COMMAND"] += " --no-proof";
  const std::string prologue =
      (packaging == Packaging::kFiles ? fmt::format("#include \"{}.h\"\n\n", plan.name) : "") +
      fill_template("dialect.c", plan.name, {});
  values["PROLOGUE"] = prologue;
  std::string in_c = functions_text(plan, parts, functions, packaging, values);
  // The kernel cache supplies the macros itself.
  std::string opening = prologue;
  if (plan.target->language == codegen::Language::kAssembler)
    opening = packaging == Packaging::kFiles
                  ? codegen::kernels_prelude(*plan.target, has_prefixed_symbols(plan.name))
                  : "";
  std::string kernels =
      kernels_text(plan, std::move(functions), opening) + text_of_parts(parts, &Part::kernels, "\n");
  const HeaderPromises promises = header_promises(plan, kernels, scope);
  values.insert({{"STATED_PRIME", promises.prime},
                 {"ASSURANCE", promises.assurance},
                 {"CONTRACTS", promises.contracts}});
  values["LINK_NAMES"] = "";
  if (packaging == Packaging::kFiles) {
    const std::string declarations = fill_template("field.h", plan.name, values);
    values["LINK_NAMES"] = link_names_text(plan, declarations, kernels);
    in_c += kernel_linkage_text(plan, declarations, kernels);
  }
  return {{plan.name + ".h", fill_template("field.h", plan.name, values)},
          {plan.name + ".c", std::move(in_c)},
          {plan.name + (plan.target->language == codegen::Language::kC ? "_kernels.c" : "_kernels.S"),
           std::move(kernels)}};
}

}  // namespace

std::string origin_mark(const std::string& name) {
  return fmt::format("Generated by zeroword for the field {}. Do not edit.", name);
}

std::string file_heading(const std::string& name, std::string_view margin) {
  return fmt::format(
      "{0}\n{1}SPDX-License-Identifier: MIT-0\n{1}This file is yours, for any purpose, with no attribution.",
      origin_mark(name), margin);
}

std::string pinned_algorithms(const Plan& plan, std::span<const Part> parts) {
  return pinned_algorithms(plan) + text_of_parts(parts, &Part::algorithms, ",");
}

Sources library_sources(const Plan& plan, std::span<const Part> parts, Packaging packaging) {
  return sources_around(plan, parts, kernel_functions(plan), plan_values(plan, parts), packaging);
}

std::vector<SourceFile> library_files(const Plan& plan, std::span<const Part> parts,
                                      const ProofScope& scope) {
  if (plan.is_for_gpu()) return device_files(plan, parts);
  const std::vector<codegen::Function> functions = kernel_functions(plan);
  Values values = plan_values(plan, parts);
  Sources sources = sources_around(plan, parts, functions, values, Packaging::kFiles, scope);
  const std::string hash =
      codegen::digest(sources.header.text + sources.functions.text + sources.kernels.text);
  values["KERNEL_FILE"] = sources.kernels.name;
  const bool is_c = plan.target->language == codegen::Language::kC;
  values["KERNEL_FLAGS"] = is_c ? "-Og" : "$(if $(filter -fvisibility=hidden,$(CFLAGS)),-DZEROWORD_HIDDEN)";
  values["KERNEL_RULES"] =
      fill_template(is_c ? "kernels_in_c.cmake" : "kernels_in_assembler.cmake", plan.name, {});
  return {std::move(sources.header),
          std::move(sources.functions),
          std::move(sources.kernels),
          {plan.name + "_test.c", self_test_text(plan, parts, values)},
          {plan.name + "_bench.c", board_bench_text(plan, values, functions, hash)},
          {"Makefile", fill_template("Makefile", plan.name, values)},
          {"CMakeLists.txt", fill_template("CMakeLists.txt", plan.name, values)}};
}

}  // namespace zeroword::field
