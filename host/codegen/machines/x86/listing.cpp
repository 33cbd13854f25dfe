#include "host/codegen/machines/x86/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {
namespace {

constexpr std::array kLegacyRegisters = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};

// No access may leap over a guard page, so a long frame grows in steps, and each is touched. A step leaves
// room for alignment and a return address.
std::string x86_growth(int bytes, bool is_described) {
  constexpr int kStep = 4096 - 128;
  std::string text;
  for (; bytes > 0; bytes -= kStep) {
    const int step = std::min(bytes, kStep);
    text += fmt::format("  sub rsp, {}\n", step);
    if (is_described) text += fmt::format(".zw_grown {}\n", step);
    if (bytes > kStep) text += "  mov [rsp+0], rsp\n";
  }
  return text;
}

}  // namespace

std::string general_register(int number) {
  return number < kR8 ? fmt::format("r{}", kLegacyRegisters.at(number)) : fmt::format("r{}", number);
}

std::string general_register_32(int number) {
  return number < kR8 ? fmt::format("e{}", kLegacyRegisters.at(number)) : fmt::format("r{}d", number);
}

void X86Listing::print(std::string_view mnemonic, std::initializer_list<std::string_view> operands) {
  body_.append("  ").append(mnemonic);
  std::string_view separator = " ";
  for (const std::string_view operand : operands) {
    body_.append(separator).append(operand);
    separator = ", ";
  }
  body_ += '\n';
}

void X86Listing::enter_stage(const Instruction& instruction) {
  if (const std::string comment = stages_.enter(instruction); !comment.empty()) body_.append(comment) += '\n';
}

std::string X86Listing::address(const Place& place) {
  const std::uint64_t stride = 8ULL * lanes_;
  if (place.kind != Place::Kind::kConstant) {
    const int base = place.kind == Place::Kind::kStack ? kRsp : place.number;
    return fmt::format("[{}+{}]", general_register(base), place.index * stride);
  }
  const auto [entry, is_new] = constant_indices_.try_emplace(place.index, constants_.size());
  if (is_new) constants_.push_back(place.index);
  return fmt::format("[rip+.L{}_constants+{}]", function_.name, entry->second * stride);
}

std::string X86Listing::finish(const std::vector<int>& saved, int bytes) const {
  return text_between(saved, x86_growth(bytes, true) + ".zw_body\n",
                      bytes == 0 ? "" : fmt::format("  add rsp, {0}\n.zw_shrunk {0}\n", bytes));
}

std::string X86Listing::finish_aligned(const std::vector<int>& saved, int bytes) const {
  if (bytes == 0) return finish(saved, 0);
  return text_between(saved,
                      "  push rbp\n.zw_pushed rbp\n  mov rbp, rsp\n.zw_framed rbp\n.zw_body\n" +
                          x86_growth(bytes, false) + "  and rsp, -64\n",
                      "  leave\n.zw_unframed rsp\n.zw_popped rbp\n");
}

std::string X86Listing::text_between(const std::vector<int>& saved, std::string prologue,
                                     std::string epilogue) const {
  for (std::size_t i = saved.size(); i-- > 0;) {
    prologue.insert(0, fmt::format("  push {0}\n.zw_pushed {0}\n", general_register(saved[i])));
    epilogue += fmt::format("  pop {0}\n.zw_popped {0}\n", general_register(saved[i]));
  }
  std::string text = fmt::format(
      "{1}.intel_syntax noprefix\n.text\n.p2align 6{2}{3}{4}{5}  ret\n.zw_end {0}\n"
      ".zw_constants\n.p2align 6\n.L{0}_constants:\n",
      function_.name, contract_comment(function_, lanes_),
      function_opening(function_, 8 * lanes_, lanes_ > 1 || function_.across), prologue, body_, epilogue);
  for (const std::uint64_t constant : constants_) {
    for (int lane = 0; lane < lanes_; ++lane)
      text += fmt::format("{}{:#x}", lane == 0 ? "  .quad " : ", ", constant);
    text += '\n';
  }
  return text;
}

}  // namespace zeroword::codegen
