// Assembler text for 32-bit Arm, in the unified syntax. Only forms that A32 and Thumb-2 share are printed,
// and the compiler's -marm or -mthumb chooses between them. Constants are built in registers, so the text has
// no literal pool, and any length will do.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/codegen/ir/function.hpp"

namespace zeroword::codegen::armv7 {

inline constexpr int kStackPointer = 13;
inline constexpr int kLinkRegister = 14;

// One instruction, label or comment in each, without indentation.
using Lines = std::vector<std::string>;

// A function without its prologue and epilogue. Its parameters arrive in r0 to r3.
struct Body {
  Lines lines;
  int frame_bytes = 0;     // it uses this many from sp up
  std::vector<int> saved;  // the registers that it changes and must preserve, in rising order
  Lines directives;        // go before the function, as `.fpu neon` would
};

std::string register_name(int number);
// Whether data-processing instructions take the value as an operand.
bool is_immediate(std::uint32_t value);
// Whether it takes two instructions to build.
bool takes_two_moves(std::uint64_t constant);

// None of these changes the flags, or a register but `to`. Offsets are multiples of 4 below 2^18.
void print_constant(Lines& lines, int to, std::uint32_t value);
void print_sum(Lines& lines, int to, int base, int offset);
void print_load(Lines& lines, int to, int base, int offset);
void print_store(Lines& lines, int from, int base, int offset);

// A source file with the function. A part is local to it.
std::string function_text(const Function& function, const Body& body);

// A function that loops, with its parts.
std::string emit_calls(const Function& function, std::string (*emit_part)(const Function&));

}  // namespace zeroword::codegen::armv7
