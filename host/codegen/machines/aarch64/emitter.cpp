// Gives the scheduled instructions their registers, and prints them. Operands are loaded a few instructions
// before their use, two neighbours at a time where registers allow. x18 belongs to the platform and x29 to
// the chain of frames, so neither is touched; x17 points at the constants.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "host/codegen/ir/allocator.hpp"
#include "host/codegen/ir/stages.hpp"
#include "host/codegen/machines/aarch64/aarch64.hpp"
#include "host/codegen/machines/aarch64/listing.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {
namespace {

constexpr int kFirstSavedAarch64Register = 19;
// In instructions. The first covers the latency of a load on a core that issues two at once.
constexpr int kLoadLead = 5;
constexpr int kPairedLoadLead = 12;

// The registers that must be saved come last.
RegisterFile aarch64_registers() {
  return {.size = 31,
          .order = {3, 4, 5, 6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                    2, 1, 0, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 30},
          .addresses = {0, 1, 2, 3, 4, 5, 6, 7},
          .holds_addresses = true};
}

std::string x_register(int number) { return fmt::format("x{}", number); }

bool is_left_to_the_allocator(const Instruction& instruction) {
  const Code code = instruction.code;
  return code == Code::kConstant || code == Code::kHiddenConstant || code == Code::kLoad;
}

// The machine instructions in their final order. The function becomes what the allocator sees: its constants
// and loads, and then the operands of those.
std::vector<Aarch64Instruction> to_machine_order(Function& function) {
  std::vector<Aarch64Instruction> code =
      count_overflows_without_flag(select_aarch64(function), function.values);
  code = overlap_multiplications(code, function.values);
  std::erase_if(function.instructions, std::not_fn(is_left_to_the_allocator));
  for (const Aarch64Instruction& instruction : code) function.instructions.push_back(instruction.operands);
  return code;
}

class Aarch64Emitter : public Mover {
 public:
  explicit Aarch64Emitter(const Function& function)
      : function_(function),
        code_(to_machine_order(function_)),
        registers_(function_, aarch64_registers(), *this),
        exists_(function_.values),
        next_limbs_(function_.values) {
    std::map<std::pair<int, std::uint64_t>, Value> limbs;
    for (const Instruction& instruction : function.instructions) {
      if (is_left_to_the_allocator(instruction)) exists_[instruction.results[0].id] = true;
      if (instruction.code != Code::kLoad) continue;
      limbs[{instruction.parameter, instruction.immediate}] = instruction.results[0];
    }
    for (const auto& [place, value] : limbs) {
      const auto next = limbs.find({place.first, place.second + 1});
      if (next != limbs.end()) next_limbs_[value.id] = next->second;
    }
  }

  std::string emit() {
    const int first = static_cast<int>(function_.instructions.size() - code_.size());
    for (int i = 0; i < std::ssize(code_); ++i) {
      registers_.advance(first + i);
      // This parts no pair: before it lies arithmetic or the store of a result, and no such store follows.
      if (i == 0 || !code_[i].is_multiplication()) body_.comment(stages_.enter(code_[i].operands));
      // No load comes between two stores that could be one.
      const bool ends_pair = i > 0 && code_[i].is_store() && code_[i - 1].is_store();
      if (!ends_pair) load_ahead(i, first + i);
      emit(code_[i]);
    }
    Aarch64Listing before;
    if (!constants_.empty()) before.address_constants(function_, "x17");
    return contract_comment(function_, 1) +
           aarch64_function(function_, 8, frame(), before.text() + body_.text(), constants_);
  }

  void move(const Place& to, const Place& from) override {
    if (!to.is_register()) return body_.store(x_register(from.number), base_of(to), offset_of(to));
    const std::string name = x_register(to.number);
    if (from.is_register()) return body_.print(fmt::format("mov {}, {}", name, x_register(from.number)));
    if (from.kind == Place::Kind::kConstant && (from.index <= 0xffff || ~from.index <= 0xffff)) {
      return body_.print(fmt::format("mov {}, #{}", name, static_cast<std::int64_t>(from.index)));
    }
    body_.load(name, base_of(from), offset_of(from));
  }

 private:
  static std::string base_of(const Place& place) {
    if (place.kind == Place::Kind::kParameter) return x_register(place.number);
    return place.kind == Place::Kind::kStack ? "sp" : "x17";
  }

  int offset_of(const Place& place) {
    if (place.kind != Place::Kind::kConstant) return 8 * static_cast<int>(place.index);
    const auto index = std::ranges::find(constants_, place.index) - constants_.begin();
    if (index == std::ssize(constants_)) constants_.push_back(place.index);
    return 8 * static_cast<int>(index);
  }

  bool is_in_memory(Value value) const { return exists_[value.id] && !registers_.in_register(value); }

  void load_ahead(int index, int position) {
    for (int i = index; i <= index + kLoadLead && i < std::ssize(code_); ++i) {
      for (const Value input : code_[i].operands.inputs) {
        if (!is_in_memory(input)) continue;
        registers_.to_register(input);
        const Value next = next_limbs_[input.id];
        if (is_in_memory(next) && registers_.next_use(next) <= position + kPairedLoadLead) {
          registers_.to_register(next);
        }
      }
    }
  }

  std::string source(Value value) {
    return value.is_zero() ? "xzr" : x_register(registers_.to_register(value));
  }

  void emit(const Aarch64Instruction& instruction) {
    const Instruction& operands = instruction.operands;
    if (instruction.is_store()) {
      const std::string data = source(operands.inputs[0]);
      const Place to = registers_.destination(operands);
      return body_.store(data, base_of(to), offset_of(to));
    }
    std::string rest;
    for (int i = 0; i < instruction.sources; ++i) rest += ", " + source(operands.inputs.at(i));
    if (!instruction.suffix.empty()) rest += ", " + instruction.suffix;
    std::string written = "xzr";
    if (const Value result = operands.results[0]; !result.is_zero()) {
      const int number = registers_.for_result();
      registers_.define(result, number);
      exists_[result.id] = true;
      written = x_register(number);
    }
    // A multiplication that runs ahead of its stage names it.
    if (const std::string stage = stages_.of(operands); !stage.empty()) rest += "  " + stage;
    body_.print(fmt::format("{} {}{}", instruction.mnemonic, written, rest));
  }

  Aarch64Frame frame() const {
    std::vector<std::string> saved;
    for (const int number : aarch64_registers().order) {
      if (number >= kFirstSavedAarch64Register && registers_.was_used(number))
        saved.push_back(x_register(number));
    }
    return {saved, 8 * registers_.stack_slots()};
  }

  Function function_;
  std::vector<Aarch64Instruction> code_;
  Allocator registers_;
  std::vector<bool> exists_;       // by value: whether it has been computed, or need not be
  std::vector<Value> next_limbs_;  // by value: the input limb above an input limb
  std::vector<std::uint64_t> constants_;
  Aarch64Listing body_;
  StageComments stages_{function_};
};

}  // namespace

std::string emit_aarch64(const Function& function) { return Aarch64Emitter(function).emit(); }

}  // namespace zeroword::codegen
