#include "host/codegen/package/rust/vectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/codegen/formula/evaluate.hpp"
#include "host/codegen/library/reference.hpp"
#include "host/codegen/package/rust/texts.hpp"

namespace zeroword::package::rust {
namespace {

constexpr std::uint32_t kSmallFactor = 0xfffffffb;

std::string bytes_literal(std::span<const Integer> numbers, int bytes) {
  std::vector<std::uint8_t> all;
  for (const Integer& number : numbers) field::append_bytes(all, number, bytes);
  return fmt::format("\"{:02x}\"", fmt::join(all, ""));
}

std::string element_bytes(const codegen::Layout& layout, std::span<const Integer> numbers) {
  return bytes_literal(numbers, (layout.p().bits() + 7) / 8);
}

std::string cases_text(const codegen::Layout& layout, int degree, const Integer& exponent,
                       std::mt19937_64& random) {
  constexpr int kCases = 12;
  const field::Reference f(layout, degree);
  std::vector<field::Element> samples = f.samples(layout, kCases, random);
  samples.insert(samples.end(), {f.zero(), f.random(random)});
  std::string text;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const field::Element &a = samples[i], &b = samples[3 * i % samples.size()];
    text += "    Case {\n";
    const auto add = [&](std::string_view name, const field::Element& value) {
      text += fmt::format("        {}: {},\n", name, element_bytes(layout, value));
    };
    add("a", a);
    add("b", b);
    add("sum", f.add(a, b));
    add("difference", f.sub(a, b));
    add("product", f.mul(a, b));
    add("square", f.mul(a, a));
    add("half", f.half(a));
    add("multiple", f.scale(a, kSmallFactor));
    add("inverse", f.inv(a));
    add("power", f.pow(a, exponent));
    add("root", f.sqrt(a).value_or(f.zero()));
    text += fmt::format("        symbol: {},\n    }},\n", f.legendre(a));
  }
  return text;
}

std::string formula_case(const codegen::Layout& layout, const formula::Formula& formula,
                         const std::vector<Integer>& inputs) {
  const auto module_of = [](const formula::Parameter& each) { return each.degree == 2 ? "fp2" : "fp"; };
  std::span<const Integer> rest = inputs;
  const auto next = [&](const formula::Parameter& each) {
    return element_bytes(layout, std::exchange(rest, rest.subspan(each.degree)).first(each.degree));
  };
  std::string text = fmt::format("    let r = crate::formulas::{}(\n", identifier_for(formula.name));
  for (const formula::Parameter& argument : formula.arguments) {
    std::vector<std::string> items(argument.count);
    for (std::string& item : items) item = fmt::format("{}::read({})", module_of(argument), next(argument));
    text += fmt::format(fmt::runtime(argument.count == 1 ? "        &{},\n" : "        &[{}],\n"),
                        fmt::join(items, ", "));
  }
  text += "    );\n";
  const std::vector<Integer> outputs = evaluate(formula, layout, inputs);
  rest = outputs;
  for (std::size_t i = 0; i < formula.results.size(); ++i) {
    const formula::Parameter& result = formula.results[i];
    for (int k = 0; k < result.count; ++k) {
      text += fmt::format("    {}::check(r{}{}, {});\n", module_of(result),
                          formula.results.size() == 1 ? "" : fmt::format(".{}", i),
                          result.count == 1 ? "" : fmt::format("[{}]", k), next(result));
    }
  }
  return text;
}

// On the largest numbers, and on random ones.
std::string formula_tests(const codegen::Layout& layout, std::span<const formula::Routine> routines,
                          std::mt19937_64& random) {
  std::string text;
  for (const formula::Routine& routine : routines) {
    std::vector<Integer> inputs(numbers_of(routine.formula.arguments), layout.p() - 1);
    const std::string largest = formula_case(layout, routine.formula, inputs);
    std::ranges::generate(inputs, [&] { return field::random_below(layout.p(), random); });
    text += fmt::format(
        "\n#[test]\n#[allow(non_snake_case)]\nfn formula_{}() {{\n    use crate::tests::*;\n{}{}}}\n",
        routine.formula.name, largest, formula_case(layout, routine.formula, inputs));
  }
  return text;
}

}  // namespace

field::Values vector_values(const codegen::Layout& layout, std::span<const formula::Routine> routines) {
  constexpr int kExponentBytes = 9;
  const int long_bytes = layout.p().bits() / 4 + 17;
  std::mt19937_64 random(layout.p().low_word());
  const Integer exponent = field::random_below(power_of_two(8 * kExponentBytes), random),
                long_number = field::random_below(power_of_two(8 * long_bytes), random);
  return {{"SMALL", std::to_string(kSmallFactor)},
          {"EXPONENT", bytes_literal(std::array{exponent}, kExponentBytes)},
          {"LONG_NUMBER", bytes_literal(std::array{long_number}, long_bytes)},
          {"REDUCED", element_bytes(layout, std::array{long_number % layout.p()})},
          {"FP_CASES", cases_text(layout, 1, exponent, random)},
          {"FP2_CASES", cases_text(layout, 2, exponent, random)},
          {"FORMULA_TESTS", formula_tests(layout, routines, random)}};
}

}  // namespace zeroword::package::rust
