#include "host/codegen/machines/armv7/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen::armv7 {
namespace {

// The first offset that a load or a store cannot hold.
constexpr int kLoadReach = 4096;

// to = base ± offset, in the two pieces that immediates can hold.
void print_in_pieces(Lines& lines, const char* mnemonic, int to, int base, int offset) {
  for (const int piece : {offset / 1024 * 1024, offset % 1024}) {
    if (piece == 0) continue;
    lines.push_back(fmt::format("{} {}, {}, #{}", mnemonic, register_name(to), register_name(base), piece));
    base = to;
  }
  if (base != to) lines.push_back(fmt::format("mov {}, {}", register_name(to), register_name(base)));
}

void print_transfer(Lines& lines, const char* mnemonic, int value, int base, int offset) {
  lines.push_back(
      fmt::format("{} {}, [{}, #{}]", mnemonic, register_name(value), register_name(base), offset));
}

std::string indented(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += (line.ends_with(':') || line.starts_with("/*") ? "" : "  ") + line + "\n";
    // Of the one register that print_store borrows.
    if (line.starts_with("push")) text += ".zw_grown 4\n";
    if (line.starts_with("pop")) text += ".zw_shrunk 4\n";
  }
  return text;
}

// Each whole step is touched, so that the frames of a caller and its callee cannot leap over a guard page.
std::string stack_movement(int bytes, bool grows) {
  constexpr int kStep = 2048;
  std::string text;
  while (bytes > 0) {
    const int step = bytes < 1024 ? bytes : std::min(bytes / 1024 * 1024, grows ? kStep : bytes);
    text += fmt::format("  {0} sp, sp, #{2}\n.zw_{1} {2}\n", grows ? "sub" : "add",
                        grows ? "grown" : "shrunk", step);
    if (grows && step == kStep) text += "  str r0, [sp, #0]\n";
    bytes -= step;
  }
  return text;
}

}  // namespace

std::string register_name(int number) {
  if (number == kStackPointer) return "sp";
  return number == kLinkRegister ? "lr" : fmt::format("r{}", number);
}

// A32 has a byte at any even position, and Thumb-2 at any position.
bool is_immediate(std::uint32_t value) { return value == 0 || value >> (std::countr_zero(value) & ~1) < 256; }

bool takes_two_moves(std::uint64_t constant) {
  const auto value = static_cast<std::uint32_t>(constant);
  return value > 0xffff && !is_immediate(value) && !is_immediate(~value);
}

void print_constant(Lines& lines, int to, std::uint32_t value) {
  const auto print = [&](const char* mnemonic, std::uint32_t operand) {
    lines.push_back(fmt::format("{} {}, #{:#x}", mnemonic, register_name(to), operand));
  };
  if (is_immediate(value)) return print("mov", value);
  if (is_immediate(~value)) return print("mvn", ~value);
  print("movw", value & 0xffff);
  if (value > 0xffff) print("movt", value >> 16);
}

void print_sum(Lines& lines, int to, int base, int offset) {
  print_in_pieces(lines, "add", to, base, offset);
}

void print_load(Lines& lines, int to, int base, int offset) {
  if (offset < kLoadReach) return print_transfer(lines, "ldr", to, base, offset);
  print_sum(lines, to, base, offset / kLoadReach * kLoadReach);
  print_transfer(lines, "ldr", to, to, offset % kLoadReach);
}

void print_store(Lines& lines, int from, int base, int offset) {
  if (offset < kLoadReach) return print_transfer(lines, "str", from, base, offset);
  if (base != kStackPointer) {
    const int far = offset / kLoadReach * kLoadReach;
    print_sum(lines, base, base, far);
    print_transfer(lines, "str", from, base, offset - far);
    return print_in_pieces(lines, "sub", base, base, far);
  }
  // A signal would overwrite the frame below a raised sp, so another register is borrowed.
  const int borrowed = from == 0 ? 1 : 0, moved = offset + 4;
  lines.push_back(fmt::format("push {{{}}}", register_name(borrowed)));
  print_sum(lines, borrowed, base, moved / kLoadReach * kLoadReach);
  print_transfer(lines, "str", from, borrowed, moved % kLoadReach);
  lines.push_back(fmt::format("pop {{{}}}", register_name(borrowed)));
}

std::string function_text(const Function& function, const Body& body) {
  std::vector<std::string> saved;
  saved.reserve(body.saved.size());
  for (const int number : body.saved) saved.push_back(register_name(number));
  // The AAPCS keeps sp a multiple of 8 at a call.
  const int pushed = 4 * static_cast<int>(saved.size());
  const int frame = body.frame_bytes == 0 ? 0 : (body.frame_bytes + pushed + 7) / 8 * 8 - pushed;

  std::string push, pop;
  if (!saved.empty()) {
    push = fmt::format("  push {{{}}}\n.zw_grown {}\n", fmt::join(saved, ", "), pushed);
    pop = fmt::format("  pop {{{}}}\n.zw_shrunk {}\n", fmt::join(saved, ", "), pushed);
  }
  for (std::size_t i = 0; i < saved.size(); ++i) {
    push += fmt::format(".zw_saved reg, {}, {}\n", 4 * i, saved[i]);
    pop += fmt::format(".zw_restored reg, {}, {}\n", 4 * i, saved[i]);
  }
  return fmt::format(
      "{}.syntax unified\n{}.text\n#ifdef __thumb__\n.thumb\n#else\n.arm\n#endif\n.p2align 2{}{}{}{}  bx "
      "lr\n.zw_end {}\n",
      contract_comment(function, 1), indented(body.directives), function_opening(function, 4, false),
      push + stack_movement(frame, true), indented(body.lines), stack_movement(frame, false) + pop,
      function.name);
}

}  // namespace zeroword::codegen::armv7
