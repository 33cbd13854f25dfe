#include "host/codegen/machines/aarch64/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "host/base/errors.hpp"
#include "host/codegen/machines/object_format.hpp"

namespace zeroword::codegen {
namespace {

// In bytes: 12 unsigned bits of words for one register, and 7 signed bits for two.
constexpr int kReachOfOneWord = 4095 * 8;
constexpr int kReachOfAPair = 63 * 8;

int in_whole_pairs(int bytes) { return (bytes + 15) / 16 * 16; }

// Windows describes each instruction of a prologue and an epilogue, and only pairs of neighbours.
std::string saved_transfers(const std::vector<std::string>& saved, bool is_load) {
  const auto number = [&](std::size_t i) { return std::stoi(saved[i].substr(1)); };
  std::string text;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const std::size_t offset = 8 * i;
    const char* kind = saved[i][0] == 'd' ? "freg" : "reg";
    const bool is_pair = i + 1 < saved.size() && number(i + 1) == number(i) + 1;
    std::string names = saved[i];
    if (is_pair) names += ", " + saved[++i];
    text.insert(is_load ? 0 : text.size(),
                fmt::format("  {0}{1} {2}, [sp, #{3}]\n.zw_{4} {5}{6}, {3}, {2}\n", is_load ? "ld" : "st",
                            is_pair ? 'p' : 'r', names, offset, is_load ? "restored" : "saved", kind,
                            is_pair ? "p" : ""));
  }
  return text;
}

std::string aarch64_growth(int bytes, bool is_described) {
  std::string text;
  for (; bytes > 0; bytes -= kAarch64StackStep) {
    const int step = std::min(bytes, kAarch64StackStep);
    text += fmt::format("  sub sp, sp, #{}\n", step);
    if (is_described) text += fmt::format(".zw_grown {}\n", step);
    if (step == kAarch64StackStep)
      text += fmt::format("  {}\n{}", kAarch64Probe, is_described ? ".zw_probed\n" : "");
  }
  return text;
}

std::string aarch64_shrinking(int bytes) {
  std::string text;
  for (const int piece : {bytes / 4096 * 4096, bytes % 4096}) {
    if (piece != 0) text += fmt::format("  add sp, sp, #{0}\n.zw_shrunk {0}\n", piece);
  }
  return text;
}

}  // namespace

void Aarch64Listing::print(std::string_view instruction) {
  last_.reset();
  last_line_ = text_.size();
  text_.append("  ").append(instruction) += '\n';
}

void Aarch64Listing::label(std::string_view name) {
  last_.reset();
  text_.append(name) += ":\n";
}

void Aarch64Listing::address_constants(const Function& function, std::string_view to) {
  print(fmt::format(".zw_address {}, {}", to, aarch64_constants(function.name)));
}

void Aarch64Listing::comment(std::string_view text) {
  if (text.empty()) return;
  last_.reset();
  text_.append(text) += '\n';
}

void Aarch64Listing::add(std::string_view to, std::string_view from, int amount) {
  const std::string_view mnemonic = amount < 0 ? "sub" : "add";
  const int high = std::abs(amount) / 4096, low = std::abs(amount) % 4096;
  if (high != 0) {
    print(fmt::format("{} {}, {}, #{}, lsl #12", mnemonic, to, from, high));
    from = to;
  }
  if (low != 0 || to != from) print(fmt::format("{} {}, {}, #{}", mnemonic, to, from, low));
}

bool Aarch64Listing::make_a_pair(const Transfer& first, const Transfer& second) {
  if (first.is_load != second.is_load || first.base != second.base) return false;
  if (first.is_load && (first.data == second.data || first.data == second.base)) return false;
  return std::abs(first.offset - second.offset) == 8 &&
         std::min(first.offset, second.offset) <= kReachOfAPair;
}

void Aarch64Listing::transfer(const Transfer& next) {
  if (next.offset > kReachOfOneWord) throw Error("a word lies beyond the reach of an AArch64 address");
  if (last_ && make_a_pair(*last_, next)) {
    const Transfer& low = last_->offset < next.offset ? *last_ : next;
    const Transfer& high = last_->offset < next.offset ? next : *last_;
    text_.resize(last_line_);
    return print(fmt::format("{} {}, {}, [{}, #{}]", next.is_load ? "ldp" : "stp", low.data, high.data,
                             low.base, low.offset));
  }
  print(fmt::format("{} {}, [{}, #{}]", next.is_load ? "ldr" : "str", next.data, next.base, next.offset));
  last_ = next;
}

std::string aarch64_function(const Function& function, int bytes_per_limb, const Aarch64Frame& frame,
                             const std::string& body, const std::vector<std::uint64_t>& constants) {
  std::vector<std::string> saved = frame.saved;
  if (frame.has_record) saved.insert(saved.begin(), {"x29", "x30"});
  const int upper = in_whole_pairs(8 * (static_cast<int>(saved.size()) + frame.spare));
  const int lower = in_whole_pairs(frame.bytes);
  std::string text = ".text\n.p2align 6" + function_opening(function, bytes_per_limb, false) + ".zw_enter\n";
  text += aarch64_growth(upper, true) + saved_transfers(saved, false);
  if (frame.has_record) {
    text += fmt::format(
        "  mov x29, sp\n.zw_framed x29\n.zw_body\n{}{}.zw_epilogue\n  mov sp, x29\n.zw_unframed sp\n",
        aarch64_growth(lower, false), body);
  } else {
    text += fmt::format("{}.zw_body\n{}.zw_epilogue\n{}", aarch64_growth(lower, true), body,
                        aarch64_shrinking(lower));
  }
  text += fmt::format("{}{}.zw_leave\n  ret\n.zw_end {}\n", saved_transfers(saved, true),
                      aarch64_shrinking(upper), function.name);
  if (!constants.empty())
    text += fmt::format(".zw_constants\n.p2align 4\n{}:\n", aarch64_constants(function.name));
  for (const std::uint64_t constant : constants) text += fmt::format("  .quad {:#x}\n", constant);
  return text;
}

}  // namespace zeroword::codegen
