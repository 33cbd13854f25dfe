#include "host/codegen/machines/aarch64/patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/codegen/ir/passes.hpp"

namespace zeroword::codegen {
namespace {

// Stands for every instruction that has a pattern, whose index is its `immediate`.
constexpr Code kPatternCode = Code::kXor;
constexpr int kFirstSavedVector = 8;
constexpr int kSavedVectors = 8;

}  // namespace

std::string with_registers(const VectorPattern& pattern, std::array<PatternOperand, 4> inputs,
                           PatternOperand result) {
  Allocator& own = *result.registers;
  if (pattern.result == ResultRegister::kOfEitherInput && !own.dies(inputs[0].value))
    std::swap(inputs[0], inputs[1]);
  // Loading one input must not displace another.
  for (const auto& [registers, value] : inputs) {
    if (registers != nullptr) registers->place(value);
  }
  const bool overwrites = pattern.result != ResultRegister::kAny;
  std::array<int, 4> numbers{};
  for (std::size_t i = overwrites ? 1 : 0; i < inputs.size(); ++i) {
    if (inputs.at(i).registers != nullptr)
      numbers.at(i) = inputs.at(i).registers->to_register(inputs.at(i).value);
  }
  const int number = overwrites ? own.consume(inputs[0].value) : own.for_result();
  if (overwrites) numbers[0] = number;
  own.define(result.value, number);
  return fmt::format(fmt::runtime(pattern.text), number, numbers[0], numbers[1], numbers[2], numbers[3]);
}

RegisterFile arm_vector_registers() {
  RegisterFile file{.size = 32, .addresses = {0, 1, 2, 3, 4, 5, 6, 7}};
  for (int i = 0; i < file.size; ++i) file.order.push_back((kFirstSavedVector + kSavedVectors + i) % 32);
  return file;
}

PatternCode::PatternCode(const Function& source, int memory_bits)
    : function_{.name = source.name,
                .summary = source.summary,
                .word_bits = memory_bits,
                .radix = source.radix,
                .parameters = source.parameters,
                .is_part = source.is_part} {}

Value PatternCode::append(Instruction instruction) {
  instruction.results[0] = Value{function_.values++};
  function_.instructions.push_back(instruction);
  return instruction.results[0];
}

Value PatternCode::constant(std::uint64_t key) {
  const auto [entry, is_new] = constants_.try_emplace(key);
  if (is_new) entry->second = append({.code = Code::kConstant, .immediate = key});
  return entry->second;
}

Value PatternCode::load(const Instruction& load) { return append(load); }

void PatternCode::store(const Instruction& store, Value vector) {
  function_.instructions.emplace_back(store).inputs = {vector};
}

Value PatternCode::compute(std::string text, std::initializer_list<Value> inputs, ResultRegister result) {
  Instruction instruction{.code = kPatternCode, .immediate = patterns_.size()};
  std::ranges::copy(inputs, instruction.inputs.begin());
  patterns_.push_back({std::move(text), result, static_cast<int>(inputs.size())});
  return append(instruction);
}

void PatternCode::finish() { schedule(function_); }

VectorFrame print_pattern_code(const PatternCode& code, Mover& mover, Aarch64Listing& body) {
  const Function& function = code.function();
  Allocator registers(function, arm_vector_registers(), mover);
  for (int position = 0; position < std::ssize(function.instructions); ++position) {
    const Instruction& instruction = function.instructions[position];
    registers.advance(position);
    if (instruction.code == kPatternCode) {
      const VectorPattern& pattern = code.pattern(instruction);
      std::array<PatternOperand, 4> inputs;
      for (int i = 0; i < pattern.inputs; ++i) inputs.at(i) = {&registers, instruction.inputs.at(i)};
      body.print(with_registers(pattern, inputs, {&registers, instruction.results[0]}));
    } else if (instruction.code == Code::kStore) {
      const int source = registers.to_register(instruction.inputs[0]);
      mover.move(registers.destination(instruction), Place::in_register(source));
    }
  }
  return vector_frame(registers);
}

VectorFrame vector_frame(const Allocator& registers) {
  VectorFrame frame{.stack_slots = registers.stack_slots()};
  for (int i = 0; i < kSavedVectors; ++i) {
    if (registers.was_used(kFirstSavedVector + i)) frame.saved_pairs = i / 2 + 1;
  }
  return frame;
}

std::vector<std::string> saved_vectors(const VectorFrame& frame) {
  std::vector<std::string> names(2 * static_cast<std::size_t>(frame.saved_pairs));
  for (int i = 0; i < std::ssize(names); ++i) names[i] = fmt::format("d{}", kFirstSavedVector + i);
  return names;
}

}  // namespace zeroword::codegen
