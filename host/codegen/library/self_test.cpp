#include "host/codegen/library/self_test.hpp"

#include <fmt/format.h>

#include "host/codegen/library/check.hpp"

namespace zeroword::field {
namespace {

// FNV-1a, as templates/test.c.in has it.
std::uint64_t digest_of(const Outputs& outputs, std::size_t size) {
  std::vector<std::uint8_t> bytes{static_cast<std::uint8_t>(outputs.answer)};
  for (const Integer& number : outputs.numbers) append_bytes(bytes, number, size);
  std::uint64_t digest = 0xcbf29ce484222325;
  for (const std::uint8_t byte : bytes) digest = (digest ^ byte) * 0x100000001b3;
  return digest;
}

// In place where it may be, which is the harder way.
TestCall api_call(const Plan& plan, const ApiFunction& function, int degree, const Integer& shared_exponent) {
  const std::vector<Operand>& operands = function.operands;
  const auto named = [&](std::string_view text) { return fill_text(text, plan.name, {}); };
  const bool is_in_place =
      operands[0].name != "r" || (operands.size() > 1 && operands[1].kind <= Operand::kPair);
  TestCall call{field_name(plan, degree) + "_" + std::string(function.name)};
  call.first = degree * (!is_in_place ? Trial::kApart : function.is_cyclotomic ? 2 : 0);
  const std::map<Operand::Kind, std::string> others{
      {Operand::kExponents, named(fmt::format("(fp_to_bytes(fp_bytes, m + {}), fp_bytes)", degree))},
      {Operand::kSharedExponent,
       named(fmt::format("(fp_parse(fp_bytes, \"{}\"), fp_bytes)", shared_exponent.hex()))},
      {Operand::kStrings, named("(fp2_to_bytes(fp_bytes, (fp2_t *)m), fp_bytes)")},
      {Operand::kSize, operands[0].kind == Operand::kBatch ? std::to_string(Inputs::kBatchSize)
                       : operands.size() > 1 && operands[1].kind == Operand::kStrings ? named("FP2_BYTES")
                                                                                      : named("FP_BYTES")},
      {Operand::kSymbols, named("fp_answers")},
      {Operand::kSmall, "0xfffffff5u"},
      {Operand::kMask, named("fp_odd_cases")}};
  std::vector<std::string> arguments;
  for (const Operand& operand : operands) {
    const int index = operand.name == "r" ? call.first : degree * function.slot_of(operand);
    arguments.push_back(others.contains(operand.kind)
                            ? others.at(operand.kind)
                            : fmt::format("({} *)(m + {})", type_of(plan, operand, degree), index));
  }
  call.statement = fmt::format("{}({})", call.name, fmt::join(arguments, ", "));
  if (function.returns_mask) call.statement = fmt::format("{}_answer({})", plan.name, call.statement);
  return call;
}

void add_field_test(Part& part, const Plan& plan, int degree, bool has_tower, std::mt19937_64& random) {
  const Reference flint(plan.layout, degree);
  const std::vector<Inputs> cases =
      sample_inputs(flint, plan.layout, degree > 2 ? 3 : 9, (plan.layout.p().bits() + 7) / 8, random);
  const std::string name = field_name(plan, degree);
  std::vector<TestCall> calls;
  std::vector<Element> numbers;
  std::vector<Outputs> accepted;
  for (const Inputs& in : cases) {
    numbers.emplace_back();
    for (const Element* element : {&in.a, &in.b, &in.c})
      numbers.back().insert(numbers.back().end(), element->begin(), element->end());
    accepted.push_back({in.a, 1});
  }
  const std::vector<Outputs> refused(cases.size(), {flint.zero(), 0});
  // The first statement fills fp_bytes, which the function then reads. The test is named after `tested`.
  const auto read = [&](const char* tested, std::string_view before, const char* function,
                        const std::vector<Outputs>& expected) {
    const Values values{{"FIELD", name},
                        {"DEGREE", std::to_string(degree)},
                        {"FUNCTION", function},
                        {"RESULT", std::to_string(3 * degree)}};
    const std::string statement =
        fmt::format("{}, fp_answer(@FIELD@_@FUNCTION@((@FIELD@_t *)(m + @RESULT@), fp_bytes))", before);
    calls.push_back({name + "_" + tested, fill_text(statement, plan.name, values), 3 * degree, expected});
  };
  read("from_bytes", "@FIELD@_to_bytes(fp_bytes, (@FIELD@_t *)m)", "from_bytes", accepted);
  read("from_bytes", "fp_end_with_p(@DEGREE@)", "from_bytes", refused);
  if (degree <= 2) {
    read("to_bytes_be", "@FIELD@_to_bytes_be(fp_bytes, (@FIELD@_t *)m), fp_turn_bytes()", "from_bytes",
         accepted);
    read("from_bytes_be", "@FIELD@_to_bytes_be(fp_bytes, (@FIELD@_t *)m)", "from_bytes_be", accepted);
    read("from_bytes_be", "fp_end_with_p(@DEGREE@), fp_turn_bytes()", "from_bytes_be", refused);
  }
  for (const ApiFunction& function : api()) {
    if (function.expected == nullptr || !function.is_in(degree, has_tower)) continue;
    calls.push_back(api_call(plan, function, degree, cases[0].shared_exponent));
    for (const Inputs& in : cases) calls.back().expected.push_back(function.expected(flint, in, plan.layout));
  }
  add_test(part, plan, name + "_test", numbers, 4 * degree, calls);
}

}  // namespace

void add_test(Part& part, const Plan& plan, const std::string& name, const std::vector<Element>& cases,
              int numbers, const std::vector<TestCall>& calls) {
  std::string inputs, statements;
  for (const Element& each : cases) {
    for (const Integer& number : each) inputs += fmt::format("\n      \"{}\",", number.hex());
  }
  for (const TestCall& call : calls) {
    std::vector<std::uint64_t> digests;
    digests.reserve(cases.size());
    for (const Outputs& outputs : call.expected)
      digests.push_back(digest_of(outputs, (plan.layout.p().bits() + 7) / 8));
    statements += fill_text(
        "\n    FP_TRY(\"@NAME@\", (@STATEMENT@), @FIRST@, @COUNT@,\n           @DIGESTS@u);", plan.name,
        {{"NAME", call.name},
         {"STATEMENT", call.statement},
         {"FIRST", std::to_string(call.first)},
         {"COUNT", std::to_string(call.expected.at(0).numbers.size())},
         {"DIGESTS", fmt::format("{:#x}", fmt::join(digests, "u, "))}});
  }
  part.tests += fill_template("test_calls.c", plan.name,
                              {{"TEST", name},
                               {"CASES", std::to_string(cases.size())},
                               {"INPUTS", std::to_string(cases.at(0).size())},
                               {"NUMBERS", std::to_string(numbers)},
                               {"TEXTS", inputs},
                               {"CALLS", statements}});
  part.test_calls += fmt::format("\n  {}();", name);
}

std::string self_test_text(const Plan& plan, std::span<const Part> parts, Values values) {
  std::vector degrees{1, 2};
  for (const Part& part : parts) degrees.insert(degrees.end(), part.degrees.begin(), part.degrees.end());
  std::mt19937_64 random(plan.layout.p().low_word());
  Part all;
  for (const int degree : degrees) add_field_test(all, plan, degree, degrees.size() > 2, random);
  for (const Part& part : parts) {
    all.tests += part.tests;
    all.test_calls += part.test_calls;
  }
  values.insert(
      {{"TESTS", all.tests}, {"TEST_CALLS", all.test_calls}, {"TOP", std::to_string(degrees.back())}});
  return fill_template("test.c", plan.name, values);
}

}  // namespace zeroword::field
