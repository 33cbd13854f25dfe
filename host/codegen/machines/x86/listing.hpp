// What the x86 targets share: the text of one function in Intel syntax, for the System V calling convention,
// with its frame and its table of constants.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/codegen/ir/allocator.hpp"
#include "host/codegen/ir/function.hpp"
#include "host/codegen/ir/stages.hpp"

namespace zeroword::codegen {

// In the order of their encodings.
enum GeneralRegister {
  kRax,
  kRcx,
  kRdx,
  kRbx,
  kRsp,
  kRbp,
  kRsi,
  kRdi,
  kR8,
  kR9,
  kR10,
  kR11,
  kR12,
  kR13,
  kR14,
  kR15
};

std::string general_register(int number);
std::string general_register_32(int number);
inline std::vector<int> argument_registers() { return {kRdi, kRsi, kRdx, kRcx, kR8, kR9}; }

class X86Listing {
 public:
  X86Listing(const Function& function, int lanes) : function_(function), lanes_(lanes) {}

  void print(std::string_view mnemonic, std::initializer_list<std::string_view> operands);
  // Prints a comment where the instruction begins a stage.
  void enter_stage(const Instruction& instruction);
  // The operand for a place in memory. A constant is repeated in every lane.
  std::string address(const Place& place);

  // The whole source. It pushes the `saved` registers, and then makes a frame of `bytes`.
  std::string finish(const std::vector<int>& saved, int bytes) const;
  // The same with rbp above the frame, and rsp a multiple of 64.
  std::string finish_aligned(const std::vector<int>& saved, int bytes) const;

 private:
  std::string text_between(const std::vector<int>& saved, std::string prologue, std::string epilogue) const;

  const Function& function_;
  int lanes_;
  StageComments stages_{function_};
  std::string body_;
  std::vector<std::uint64_t> constants_;
  std::map<std::uint64_t, std::size_t> constant_indices_;
};

}  // namespace zeroword::codegen
