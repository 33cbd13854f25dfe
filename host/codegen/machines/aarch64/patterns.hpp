// NEON or SVE instructions whose registers are not yet chosen, and the choice of those. The instructions form
// a Function with one Value for each vector, so the scheduler and the allocator of the other targets serve.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "host/codegen/ir/allocator.hpp"
#include "host/codegen/ir/function.hpp"
#include "host/codegen/machines/aarch64/listing.hpp"

namespace zeroword::codegen {

enum class ResultRegister {
  kAny,
  kOfFirstInput,
  kOfEitherInput,  // the two inputs commute
};

// `text` has {0} for the number of the result's register, and {1} to {4} for those of the inputs.
struct VectorPattern {
  std::string text;
  ResultRegister result = ResultRegister::kAny;
  int inputs = 0;  // in a PatternCode, where Value{} is an input too
};

struct PatternOperand {
  Allocator* registers = nullptr;  // null where there is no such input
  Value value;
};
// The instruction, once the allocators have advanced to it.
std::string with_registers(const VectorPattern& pattern, std::array<PatternOperand, 4> inputs,
                           PatternOperand result);

class PatternCode {
 public:
  // Takes the name and the contract from `source`.
  PatternCode(const Function& source, int memory_bits);

  // A vector that the target fetches by this key. Key 0 is the vector of zeros.
  Value constant(std::uint64_t key);
  Value load(const Instruction& load);
  void store(const Instruction& store, Value vector);
  Value compute(std::string text, std::initializer_list<Value> inputs,
                ResultRegister result = ResultRegister::kAny);
  // Drops what no store depends on, such as a product that a multiply-add has absorbed.
  void finish();

  const Function& function() const { return function_; }
  const VectorPattern& pattern(const Instruction& computed) const { return patterns_[computed.immediate]; }

 private:
  Value append(Instruction instruction);

  Function function_;
  std::vector<VectorPattern> patterns_;
  std::map<std::uint64_t, Value> constants_{{0, Value{}}};
};

// Prints the instructions into `body`, and has `mover` print the loads, stores and copies between them. A
// copy from register to register always comes directly before the instruction that overwrites it. Parameter i
// has its address in xi.
struct VectorFrame {
  int stack_slots = 0;
  int saved_pairs = 0;  // of d8 to d15, which the caller may expect to be kept
};
VectorFrame print_pattern_code(const PatternCode& code, Mover& mover, Aarch64Listing& body);

// Those that must be saved come last.
RegisterFile arm_vector_registers();
// Once every instruction has its registers.
VectorFrame vector_frame(const Allocator& registers);

std::vector<std::string> saved_vectors(const VectorFrame& frame);

}  // namespace zeroword::codegen
