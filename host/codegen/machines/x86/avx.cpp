// AVX2 and AVX-512 assembler, with one element in each 64-bit lane. The two differ only in the size and
// number of their registers and in the spelling of three instructions. Assembler rather than intrinsics,
// because it builds in milliseconds and keeps the recipe's order, whichever compiler is installed.
#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "host/base/errors.hpp"
#include "host/codegen/ir/allocator.hpp"
#include "host/codegen/machines/x86/listing.hpp"
#include "host/codegen/machines/x86/x86.hpp"

namespace zeroword::codegen {
namespace {

struct VectorUnit {
  int lanes;
  int registers;
  std::string_view prefix, move, bit_and, bit_xor;
};

constexpr VectorUnit kAvx2Unit{4, 16, "ymm", "vmovdqu", "vpand", "vpxor"};
constexpr VectorUnit kAvx512Unit{8, 32, "zmm", "vmovdqu64", "vpandq", "vpxorq"};

RegisterFile vector_registers(const VectorUnit& unit) {
  RegisterFile file{
      .size = unit.registers, .order = std::vector<int>(unit.registers), .addresses = argument_registers()};
  std::iota(file.order.begin(), file.order.end(), 0);
  return file;
}

class AvxEmitter : public Mover {
 public:
  AvxEmitter(const Function& function, const VectorUnit& unit)
      : function_(function),
        unit_(unit),
        listing_(function, unit.lanes),
        registers_(function, vector_registers(unit), *this) {}

  std::string emit() {
    for (int position = 0; position < std::ssize(function_.instructions); ++position) {
      registers_.advance(position);
      listing_.enter_stage(function_.instructions[position]);
      emit(function_.instructions[position]);
    }
    // The caller of a part clears the upper halves, once.
    if (!function_.is_part) listing_.print("vzeroupper", {});
    return listing_.finish_aligned({}, 8 * unit_.lanes * registers_.stack_slots());
  }

  void move(const Place& to, const Place& from) override {
    const std::string destination = operand(to);
    if (from.kind == Place::Kind::kConstant && from.index == 0) {
      listing_.print(unit_.bit_xor, {destination, destination, destination});
    } else {
      listing_.print(unit_.move, {destination, operand(from)});
    }
  }

 private:
  void emit(const Instruction& instruction) {
    switch (instruction.code) {
      case Code::kConstant:
      case Code::kHiddenConstant:
      case Code::kLoad:
        return;
      case Code::kStore:
        return store(instruction);
      case Code::kAdd:
        return binary("vpaddq", instruction, register_first(instruction));
      case Code::kSubtract:
        return binary("vpsubq", instruction, {instruction.inputs[0], instruction.inputs[1]});
      case Code::kAnd:
        return binary(unit_.bit_and, instruction, register_first(instruction));
      case Code::kXor:
        return binary(unit_.bit_xor, instruction, register_first(instruction));
      case Code::kShiftLeft:
        return shift("vpsllq", instruction);
      case Code::kShiftRight:
        return shift("vpsrlq", instruction);
      case Code::kMultiply32:
        return binary("vpmuludq", instruction, register_first(instruction));
      case Code::kMultiplyAddLow52:
        return multiply_add("vpmadd52luq", instruction);
      case Code::kMultiplyAddHigh52:
        return multiply_add("vpmadd52huq", instruction);
      default:
        throw Error(function_.name + ": an instruction that the vector targets lack");
    }
  }

  std::string name(int number) const { return fmt::format("{}{}", unit_.prefix, number); }
  std::string operand(const Place& place) {
    return place.is_register() ? name(place.number) : listing_.address(place);
  }

  // Only the last operand may be in memory. Of two that are, the one that is needed again sooner is loaded.
  std::pair<Value, Value> register_first(const Instruction& instruction) const {
    const auto [a, b, c] = instruction.inputs;
    const auto reluctance = [&](Value value) {
      if (registers_.in_register(value)) return -1;
      return registers_.constant(value) ? Allocator::kNever + 1 : registers_.next_use(value);
    };
    return reluctance(b) < reluctance(a) ? std::pair(b, a) : std::pair(a, b);
  }

  void binary(std::string_view mnemonic, const Instruction& instruction, std::pair<Value, Value> inputs) {
    const Place second = registers_.place(inputs.second);
    const int first = registers_.to_register(inputs.first);
    const int result = registers_.for_result();
    listing_.print(mnemonic, {name(result), name(first), operand(second)});
    registers_.define(instruction.results[0], result);
  }

  void shift(std::string_view mnemonic, const Instruction& instruction) {
    const int source = registers_.to_register(instruction.inputs[0]);
    const int result = registers_.for_result();
    listing_.print(mnemonic, {name(result), name(source), std::to_string(instruction.immediate)});
    registers_.define(instruction.results[0], result);
  }

  void multiply_add(std::string_view mnemonic, const Instruction& instruction) {
    const auto [a, b] = register_first(instruction);
    const Place second = registers_.place(b);
    const int first = registers_.to_register(a);
    const int sum = registers_.consume(instruction.inputs[2]);
    listing_.print(mnemonic, {name(sum), name(first), operand(second)});
    registers_.define(instruction.results[0], sum);
  }

  void store(const Instruction& instruction) {
    const int source = registers_.to_register(instruction.inputs[0]);
    move(registers_.destination(instruction), Place::in_register(source));
  }

  const Function& function_;
  const VectorUnit& unit_;
  X86Listing listing_;
  Allocator registers_;
};

}  // namespace

std::string emit_avx2(const Function& function) { return AvxEmitter(function, kAvx2Unit).emit(); }
std::string emit_avx512(const Function& function) { return AvxEmitter(function, kAvx512Unit).emit(); }

}  // namespace zeroword::codegen
