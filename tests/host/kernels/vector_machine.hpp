// Runs the text of the vector targets, instruction by instruction, as Intel's manual defines them. It lets a
// processor without AVX-512 test the register allocation, operands, constants and loops of that code.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace zeroword::kernels {

class VectorMachine {
 public:
  // The source has one exported function.
  VectorMachine(const std::string& source, int lanes);

  // Throws on an unknown instruction, and on an address outside the stack frames or the constants.
  void run(std::span<std::uint64_t* const> arguments) const;

 private:
  enum class Kind { kVector, kGeneral, kMemory, kConstant, kImmediate, kLabel };
  struct Operand {
    Kind kind = Kind::kImmediate;
    std::size_t number = 0;   // the register, or the one that holds the base address
    std::uint64_t value = 0;  // the immediate or the displacement
    std::string label;
  };
  struct Line {
    std::string mnemonic;
    // Null for an instruction on general registers.
    std::uint64_t (*operation)(std::uint64_t destination, std::uint64_t a, std::uint64_t b) = nullptr;
    std::vector<Operand> operands;
  };
  class Execution;

  Operand parse_operand(const std::string& text) const;

  int lanes_;
  std::size_t stack_words_ = 64;
  std::string entry_;
  std::vector<Line> lines_;
  std::map<std::string, std::size_t> labels_;
  std::map<std::string, std::vector<std::uint64_t>> constants_;
};

}  // namespace zeroword::kernels
