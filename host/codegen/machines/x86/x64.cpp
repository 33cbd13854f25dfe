// x86-64 assembler with MULX, which leaves the flags alone, and ADCX and ADOX, which carry two chains at
// once. Compilers do not keep two chains apart, so the registers are allocated here.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "host/base/errors.hpp"
#include "host/codegen/ir/allocator.hpp"
#include "host/codegen/ir/function.hpp"
#include "host/codegen/machines/x86/listing.hpp"
#include "host/codegen/machines/x86/x86.hpp"

namespace zeroword::codegen {
namespace {

// Maps a Function's flag values to x86's two flags: chain 0 to CF and chain 1 to OF.
//
// ADCX and ADOX each write one flag, and always read it, so both flags are cleared where two chains are
// about to overlap. Every other arithmetic instruction writes both, and is allowed only while neither is
// needed. A Function that breaks these rules is refused, never printed wrongly.

struct FlagUse {
  bool clear_first = false;  // clear both flags before the instruction
  bool keep_other = false;   // an addition must be ADCX or ADOX
};

bool is_chained(Code code) { return code == Code::kAddCarry || code == Code::kSubtractBorrow; }

bool leaves_flags_alone(Code code) {
  return code == Code::kConstant || code == Code::kHiddenConstant || code == Code::kLoad ||
         code == Code::kStore || code == Code::kMultiplyWide || code == Code::kSelect;
}

// Follows both flags through the plan, and throws unless each instruction finds the carry that it expects.
void verify_flag_plan(const Function& function, const std::vector<FlagUse>& plan) {
  std::array<std::optional<Value>, 2> flags;  // empty where unknown; the zero Value where known to be clear
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const Instruction& instruction = function.instructions[i];
    if (plan[i].clear_first) flags = {Value{}, Value{}};
    const Value carry = instruction.inputs[2];
    if ((plan[i].keep_other || !carry.is_zero()) && flags.at(instruction.chain) != carry) {
      throw Error(function.name + ": a carry flag is overwritten before its use");
    }
    if (leaves_flags_alone(instruction.code)) continue;
    if (!plan[i].keep_other) flags = {};
    flags.at(instruction.chain).reset();
    if (is_chained(instruction.code) && instruction.overflow != Overflow::kWraps) {
      flags.at(instruction.chain) = instruction.results[1];
    }
  }
}

// One entry for each instruction.
std::vector<FlagUse> plan_flags(const Function& function) {
  const std::vector<Instruction>& instructions = function.instructions;
  const int size = static_cast<int>(instructions.size());
  std::vector<int> last_use(function.values, -1);
  for (int i = 0; i < size; ++i) {
    if (!instructions[i].inputs[2].is_zero()) last_use[instructions[i].inputs[2].id] = i;
  }

  std::vector<FlagUse> plan(size);
  for (int first = 0; first < size; ++first) {
    if (!is_chained(instructions[first].code)) continue;
    // From `first` to `last`, one flag or the other is always needed.
    int last = first;
    int last_on_second_chain = -1;
    for (int i = first; i <= last; ++i) {
      if (!is_chained(instructions[i].code)) continue;
      last = std::max(last, last_use[instructions[i].results[1].id]);
      if (instructions[i].chain == 1) last_on_second_chain = i;
    }
    plan[first].clear_first = last_on_second_chain >= 0;
    const int last_keeping = function.is_mirrored && last_on_second_chain >= 0 ? last : last_on_second_chain;
    for (int i = first; i <= last_keeping; ++i) {
      plan[i].keep_other = instructions[i].code == Code::kAddCarry;
    }
    first = last;
  }
  verify_flag_plan(function, plan);
  return plan;
}

// RDX is kept for MULX's implicit factor, if there is one. The registers that must be saved come last.
RegisterFile general_registers(const Function& function) {
  RegisterFile file{
      .size = 16,
      .order = {kRax, kRcx, kR8, kR9, kR10, kR11, kRsi, kRdi, kRbx, kRbp, kR12, kR13, kR14, kR15},
      .addresses = argument_registers(),
      .holds_addresses = true};
  if (std::ranges::count(function.instructions, Code::kMultiplyWide, &Instruction::code) == 0)
    file.order.insert(std::ranges::find(file.order, kRbx), kRdx);
  return file;
}

class X64Emitter : public Mover {
 public:
  explicit X64Emitter(const Function& function)
      : function_(function),
        listing_(function, 1),
        registers_(function, general_registers(function), *this),
        flags_(plan_flags(function)) {}

  std::string emit() {
    for (position_ = 0; position_ < std::ssize(function_.instructions); ++position_) {
      registers_.advance(position_);
      listing_.enter_stage(function_.instructions[position_]);
      emit(function_.instructions[position_]);
    }
    std::vector<int> saved{kRbx, kRbp, kR12, kR13, kR14, kR15};
    std::erase_if(saved, [&](int number) { return !registers_.was_used(number); });
    return listing_.finish(saved, 8 * registers_.stack_slots());
  }

  void move(const Place& to, const Place& from) override {
    if (from.kind == Place::Kind::kConstant && from.index <= 0xffffffff) {
      listing_.print("mov", {general_register_32(to.number), fmt::format("{:#x}", from.index)});
    } else {
      listing_.print("mov", {operand(to), operand(from)});
    }
  }

 private:
  void emit(const Instruction& instruction) {
    const bool has_carry = !instruction.inputs[2].is_zero();
    switch (instruction.code) {
      case Code::kConstant:
      case Code::kHiddenConstant:
      case Code::kLoad:
        return;
      case Code::kStore:
        return store(instruction);
      case Code::kAdd:
      case Code::kAddCarry:
        if (flags_[position_].clear_first) clear_flags(instruction.inputs[0]);
        if (flags_[position_].keep_other) {
          return commutative((instruction.chain == 0) != function_.is_mirrored ? "adcx" : "adox", instruction,
                             false);
        }
        return commutative(has_carry ? "adc" : "add", instruction, true);
      case Code::kSubtract:
      case Code::kSubtractBorrow:
        return in_place(has_carry ? "sbb" : "sub", instruction, instruction.inputs[0], instruction.inputs[1],
                        true);
      case Code::kAnd:
        return commutative("and", instruction, true);
      case Code::kXor:
        return commutative("xor", instruction, true);
      case Code::kShiftLeft:
        return shift("shl", instruction);
      case Code::kShiftRight:
        return shift("shr", instruction);
      case Code::kSelect:
        return select(instruction);
      case Code::kMultiplyLow:
        return multiply_low(instruction);
      case Code::kMultiplyWide:
        return multiply_wide(instruction);
      default:
        throw Error(function_.name + ": an instruction that the x64 target lacks");
    }
  }

  std::string operand(const Place& place) {
    return place.is_register() ? general_register(place.number) : listing_.address(place);
  }

  // Either instruction also cuts the dependency on the previous chains, so that rows overlap.
  void clear_flags(Value first_addend) {
    const std::optional<int> spare = registers_.unused();
    if (function_.is_mirrored && registers_.in_register(first_addend)) {
      const std::string addend = operand(registers_.place(first_addend));
      listing_.print("test", {addend, addend});
    } else if (spare && registers_.was_used(*spare)) {
      listing_.print("xor", {general_register_32(*spare), general_register_32(*spare)});
    } else {
      listing_.print("test", {"edx", "edx"});
    }
  }

  // How much it costs to overwrite the value's register with a result.
  int cost_to_overwrite(Value value) const {
    if (registers_.in_register(value) && registers_.dies(value)) return registers_.is_in(value, kRdx) ? 1 : 0;
    return registers_.constant(value) ? 3 : 2;
  }

  void commutative(std::string_view mnemonic, const Instruction& instruction, bool takes_immediate) {
    auto [a, b, carry] = instruction.inputs;
    if (cost_to_overwrite(b) < cost_to_overwrite(a)) std::swap(a, b);
    in_place(mnemonic, instruction, a, b, takes_immediate);
  }

  void in_place(std::string_view mnemonic, const Instruction& instruction, Value a, Value b,
                bool takes_immediate) {
    if (registers_.in_register(b)) registers_.place(b);
    const int result = registers_.consume(a);
    const Place source = registers_.place(b);
    const auto signed_constant = static_cast<std::int64_t>(source.index);
    const bool is_immediate = takes_immediate && source.kind == Place::Kind::kConstant &&
                              std::in_range<std::int32_t>(signed_constant);
    listing_.print(mnemonic, {general_register(result),
                              is_immediate ? std::to_string(signed_constant) : operand(source)});
    registers_.define(instruction.results[0], result);
  }

  void shift(std::string_view mnemonic, const Instruction& instruction) {
    const int result = registers_.consume(instruction.inputs[0]);
    listing_.print(mnemonic, {general_register(result), std::to_string(instruction.immediate)});
    registers_.define(instruction.results[0], result);
  }

  void select(const Instruction& instruction) {
    const auto [if_set, if_clear, flag] = instruction.inputs;
    if (cost_to_overwrite(if_set) < cost_to_overwrite(if_clear)) {
      in_place("cmovnc", instruction, if_set, if_clear, false);
    } else {
      in_place("cmovc", instruction, if_clear, if_set, false);
    }
  }

  bool is_next_factor(Value value) const {
    for (int i = position_ + 1; i < std::ssize(function_.instructions); ++i) {
      const Instruction& next = function_.instructions[i];
      if (next.code == Code::kMultiplyWide) return next.inputs[0] == value || next.inputs[1] == value;
    }
    return false;
  }

  void multiply_low(const Instruction& instruction) {
    if (!is_next_factor(instruction.results[0])) return commutative("imul", instruction, false);
    auto [a, b, unused] = instruction.inputs;
    if (registers_.is_in(b, kRdx)) std::swap(a, b);
    if (a == b) return commutative("imul", instruction, false);
    registers_.consume(a, kRdx);
    listing_.print("imul", {"rdx", operand(registers_.place(b))});
    registers_.define(instruction.results[0], kRdx);
  }

  // The factor that a row shares belongs in RDX. Failing that, one that would be read from memory anyway.
  int claim_to_rdx(Value value) const {
    if (registers_.is_in(value, kRdx)) return 4;
    if (is_next_factor(value)) return 3;
    if (registers_.in_register(value)) return 0;
    return registers_.constant(value) ? 1 : 2;
  }

  void multiply_wide(const Instruction& instruction) {
    auto [a, b, unused] = instruction.inputs;
    if (claim_to_rdx(b) > claim_to_rdx(a)) std::swap(a, b);
    registers_.to_register(a, kRdx);
    const Place source = registers_.place(b);
    const int low = registers_.for_result();
    const int high = registers_.for_result();
    listing_.print("mulx", {general_register(high), general_register(low), operand(source)});
    registers_.define(instruction.results[0], low);
    registers_.define(instruction.results[1], high);
  }

  void store(const Instruction& instruction) {
    const int source = registers_.to_register(instruction.inputs[0]);
    move(registers_.destination(instruction), Place::in_register(source));
  }

  const Function& function_;
  X86Listing listing_;
  Allocator registers_;
  std::vector<FlagUse> flags_;
  int position_ = 0;
};

}  // namespace

std::string emit_x64(const Function& function) { return X64Emitter(function).emit(); }

}  // namespace zeroword::codegen
