#include "host/codegen/library/contracts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/codegen/library/templates.hpp"
#include "host/codegen/machines/object_format.hpp"
#include "host/proof/proof.hpp"

namespace zeroword::field {
namespace {

// For each number of the result. The numbers of a parameter with two are a0 and a1, and {n} is i².
const std::map<std::string_view, std::vector<std::string_view>>& operation_claims() {
  static const std::map<std::string_view, std::vector<std::string_view>> claims{
      {"mul", {"r*R = a*b"}},
      {"sqr", {"r*R = a*a"}},
      {"sop", {"r*R = a0*b0 + a1*b1"}},
      {"fp2-mul", {"r0*R = a0*b0 {n}a1*b1", "r1*R = a0*b1 + a1*b0"}},
      {"fp2-sqr", {"r0*R = a0*a0 {n}a1*a1", "r1*R = 2*a0*a1"}},
      {"reduce", {"r*R = t"}},
      {"add", {"r = a + b"}},
      {"sub", {"r = a - b"}},
      {"neg", {"r = -a"}},
      {"half", {"r*2 = a"}},
      {"mul-small", {"r = a*k"}},
      {"canonical", {"r = a"}},
      {"fp2-add", {"r0 = a0 + b0", "r1 = a1 + b1"}},
      {"fp2-sub", {"r0 = a0 - b0", "r1 = a1 - b1"}},
      {"fp2-neg", {"r0 = -a0", "r1 = -a1"}},
      {"fp2-half", {"r0*2 = a0", "r1*2 = a1"}},
      {"fp2-mul-small", {"r0 = a0*k", "r1 = a1*k"}},
      {"to-plain", {"r*R = a"}}};
  return claims;
}

std::string contract_line(std::string_view text) {
  return fmt::format("{}{}\n", proof::kContractMargin, text);
}

std::string contract_number(const Integer& p, const ContractNumber& number) {
  return fmt::format("{} = {}[{}:{}]{}", number.name, number.parameter, number.offset,
                     number.offset + number.size,
                     number.max ? " < " + contract_constant(p, *number.max + 1) : "");
}

}  // namespace

std::optional<std::string> why_tested_only(const Plan& plan, const ProofScope& scope) {
  if (!proof::covers_target(plan.target->name))
    return fmt::format("the checker does not read the target {}", plan.target->name);
  if (plan.layout.p().bits() > kMostProvedBits)
    return fmt::format("p has more than {} bits", kMostProvedBits);
  if (!scope.is_wanted) return "--no-proof was given";
  return std::nullopt;
}

std::string kernel_symbol(const std::string& name, std::string_view operation) {
  const bool is_quadratic = operation.starts_with("fp2-");
  std::string symbol =
      fmt::format("{}{}{}{}", name, is_quadratic ? "" : "_", operation.substr(is_quadratic ? 2 : 0),
                  operation.ends_with("mul-small") ? "_limbs" : "");
  std::ranges::replace(symbol, '-', '_');
  return symbol;
}

bool needs_contract(const std::string& name, std::string_view symbol) {
  return std::ranges::any_of(operation_claims(),
                             [&](const auto& entry) { return kernel_symbol(name, entry.first) == symbol; });
}

std::string contract_constant(const Integer& p, const Integer& value) {
  constexpr int kShortBits = 16;
  if (value.bits() <= kShortBits) return value.decimal();
  if (value == power_of_two(value.bits() - 1)) return fmt::format("2^{}", value.bits() - 1);
  const Integer times = (value + (p >> 1)) / p, rest = value - times * p;
  if (times == 0 || rest.bits() > kShortBits) return value.hex();
  std::string multiple = times == 1 ? "p" : contract_constant(p, times) + "*p";
  if (times.bits() > kShortBits && multiple.find_first_of("+-") != std::string::npos) return value.hex();
  if (rest == 0) return multiple;
  return rest < 0 ? multiple + " - " + (-rest).decimal() : multiple + " + " + rest.decimal();
}

std::string contract_input(const Integer& p, const ContractNumber& number) {
  return contract_line("  in  " + contract_number(p, number));
}

std::string contract_result(const Integer& p, const ContractNumber& number, std::string_view claim) {
  return contract_line(fmt::format("  out {}, {}", contract_number(p, number), claim));
}

std::string operation_contract(const codegen::Layout& layout, std::string_view operation,
                               std::span<const codegen::Parameter> parameters) {
  if (!operation_claims().contains(operation)) return "";
  const int nonresidue = layout.nonresidue();
  const std::string times_nonresidue =
      nonresidue == -1 ? "- " : fmt::format("{} {}*", nonresidue < 0 ? '-' : '+', std::abs(nonresidue));
  auto claim = operation_claims().at(operation).begin();
  std::string inputs, results;
  for (const codegen::Parameter& parameter : parameters) {
    for (int k = 0; k < parameter.numbers; ++k) {
      const ContractNumber number{parameter.name + (parameter.numbers == 1 ? "" : std::to_string(k)),
                                  parameter.name, k * parameter.size, parameter.size, parameter.max};
      if (parameter.is_output) {
        results +=
            contract_result(layout.p(), number,
                            fmt::format(fmt::runtime(*claim++), fmt::arg("n", times_nonresidue)) + " mod p");
      } else {
        inputs += contract_input(layout.p(), number);
      }
    }
  }
  return inputs + results;
}

std::string contract_above(const Plan& plan, const codegen::Function& kernel, const std::string& lines,
                           bool is_apart) {
  if (lines.empty() || why_tested_only(plan)) return "";
  std::vector<std::string> names(kernel.parameters.size());
  std::ranges::transform(kernel.parameters, names.begin(), &codegen::Parameter::name);
  const std::string head =
      fmt::format("kernel {}({}){}", kernel.name, fmt::join(names, ", "), is_apart ? " apart" : "");
  return fmt::format("/*\n{}{} */\n", contract_line(head), lines);
}

HeaderPromises header_promises(const Plan& plan, std::string_view kernels, const ProofScope& scope) {
  const codegen::Layout& layout = plan.layout;
  if (const auto reason = why_tested_only(plan, scope)) {
    return {" *   p = " + layout.p().hex(),
            fmt::format("Nothing here is proved, since {}. All of it is tested only.", *reason)};
  }
  const std::string head = fmt::format("{}kernel ", proof::kContractMargin);
  std::string contracts, symbol;
  std::set<std::string> promised;
  for (std::string_view rest = kernels; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with(head)) symbol = line.substr(head.size(), line.find('(') - head.size());
    if (line.starts_with(proof::kContractMargin) && !scope.refused.contains(symbol)) {
      contracts.append(line).append("\n");
      promised.insert(symbol);
    }
  }
  for (const codegen::ExportedKernel& kernel : codegen::exported_kernels(kernels)) {
    if (!promised.contains(kernel.name)) contracts += contract_line("tested " + kernel.name);
  }
  const std::string facts =
      contract_line(fmt::format("target {} radix {} word {} lanes {}", plan.target->name, layout.radix(),
                                plan.target->word_bits, plan.target->lanes)) +
      contract_line(layout.is_plain() ? "let R = 1" : fmt::format("let R = 2^{}", layout.r_bits()));
  return {fmt::format("{}let p = {}", proof::kContractMargin, layout.p().hex()),
          fill_text(
              "Each kernel with a contract at the end of this file is proved from the text of fp_kernels.S,\n"
              " *         for all inputs. `zeroword verify --library DIR` proves them again.\n"
              " *         Tested only: the C in fp.c, and any kernel that is listed there as `tested`.",
              plan.name, {}),
          fill_template("contracts.h", plan.name, {{"CONTRACTS", facts + contracts}})};
}

}  // namespace zeroword::field
