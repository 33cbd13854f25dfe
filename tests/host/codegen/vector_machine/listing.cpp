#include "tests/host/codegen/vector_machine/listing.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

namespace zeroword::codegen::machine {
namespace {

using Text = std::string_view;

Text trimmed(Text text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Takes what comes before the first of those characters, and drops that character.
Text take_until(Text& text, Text separators) {
  const Text head = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return trimmed(head);
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

Word number_in(Text text) {
  std::size_t used = 0;
  const Word value = std::stoull(std::string(text), &used, 0);
  if (used != text.size()) throw std::runtime_error("not a number");
  return value;
}

std::string without_comments(Text source) {
  std::string text;
  for (std::size_t i = 0; i < source.size(); ++i) {
    const Text opening = source.substr(i, 2);
    if (opening == "/*") {
      i = std::min(source.size(), source.find("*/", i)) + 1;
    } else if (opening == "//" || opening[0] == '#') {
      i = std::min(source.size(), source.find('\n', i)) - 1;
    } else {
      text += source[i];
    }
  }
  return text;
}

std::map<std::string, Operand, std::less<>> register_names() {
  std::map<std::string, Operand, std::less<>> names{{"rip", {OperandKind::kGeneral, 8, kConstants}}};
  const std::array<std::string, 8> stems = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
  for (int i = 0; i < 8; ++i) {
    const std::string &old = stems.at(i), added = "r" + std::to_string(8 + i);
    const std::array spellings = {(i < 4 ? old.substr(0, 1) : old) + "l", old, "e" + old, "r" + old};
    for (int size = 0; size < 4; ++size) {
      names[spellings.at(size)] = {OperandKind::kGeneral, 1 << size, i};
      names[added + std::array{"b", "w", "d", ""}.at(size)] = {OperandKind::kGeneral, 1 << size, 8 + i};
    }
    names["k" + std::to_string(i)] = {OperandKind::kMask, 8, i};
  }
  for (int i = 0; i < 32; ++i) {
    for (int size = 0; size < 3; ++size)
      names[std::array{"xmm", "ymm", "zmm"}.at(size) + std::to_string(i)] = {OperandKind::kVector, 16 << size,
                                                                             i};
  }
  return names;
}

const Operand* register_named(Text name) {
  static const auto names = register_names();
  const auto found = names.find(name);
  return found == names.end() ? nullptr : &found->second;
}

const InstructionTable& known_instructions() {
  static const InstructionTable table = [] {
    InstructionTable all;
    add_general_instructions(all);
    add_lanewise_instructions(all);
    add_mask_instructions(all);
    add_shuffle_instructions(all);
    return all;
  }();
  return table;
}

// The first pass notes labels and constants, so that the second can read operands that look ahead.
class Reader {
 public:
  explicit Reader(Listing& listing) : listing_(listing) {}

  void note(Text statement) {
    const Text word = take_until(statement, " \t");
    if (word.ends_with(':')) {
      const std::string label(word.substr(0, word.size() - 1));
      listing_.line_of[label] = listing_.lines.size();
      listing_.offset_of[label] = listing_.constants.size();
      if (is_digit(label[0])) numbered_.emplace(label, listing_.lines.size());
      note(trimmed(statement));
    } else if (word.starts_with('.')) {
      note_directive(word, trimmed(statement));
    } else if (!word.empty()) {
      listing_.lines.push_back({.text = std::string(word) + " " + std::string(statement)});
    }
  }

  void decode(std::size_t position) {
    Line& line = listing_.lines[position];
    Text rest = line.text;
    const std::string mnemonic(take_until(rest, " "));
    const auto found = known_instructions().find(mnemonic);
    if (found == known_instructions().end()) throw std::runtime_error("unknown instruction");
    line.run = found->second.run;
    line.variant = found->second.variant;
    line.operands.reserve(4);
    while (!trimmed(rest).empty()) {
      Text decorations = take_until(rest, ",");
      Operand operand = read_operand(take_until(decorations, "{"), position);
      while (!decorations.empty()) {
        const Text decoration = take_until(decorations, "{");
        line.is_zeroing |= decoration == "z}";
        operand.is_broadcast |= decoration.starts_with("1to");
        if (decoration.starts_with('k')) line.mask = decoration.at(1) - '0';
      }
      if (operand.kind == OperandKind::kVector)
        line.vector_bytes = std::max(line.vector_bytes, operand.bytes);
      line.operands.push_back(operand);
    }
    // Room for the frame, its alignment, saved registers and a return address.
    if (line.text.starts_with("sub rsp,")) listing_.stack_bytes += line[1].value + 128;
  }

 private:
  void note_directive(Text name, Text rest) {
    static const std::map<Text, int> sizes = {{".byte", 1}, {".short", 2}, {".long", 4}, {".quad", 8}};
    std::vector<std::uint8_t>& constants = listing_.constants;
    if (name == ".zw_kernel" || name == ".zw_part") {
      const std::string symbol(trimmed(take_until(rest, ",")));
      listing_.line_of[symbol] = listing_.lines.size();
      if (name == ".zw_kernel") listing_.last_exported = symbol;
    }
    if (name == ".globl") listing_.last_exported = rest;
    if (name == ".macro" || name == ".rept") throw std::runtime_error("the machine expands no macro");
    if (name == ".zero") constants.resize(constants.size() + number_in(rest));
    if (name == ".p2align" || name == ".balign") {
      const Word given = number_in(take_until(rest, ",")),
                 unit = name == ".balign" ? given : Word{1} << given;
      constants.resize((constants.size() + unit - 1) / unit * unit);
    }
    while (sizes.contains(name) && !rest.empty()) {
      const Word value = number_in(take_until(rest, ","));
      for (int i = 0; i < sizes.at(name); ++i) constants.push_back(value >> (8 * i) & 0xff);
    }
  }

  Operand read_operand(Text text, std::size_t position) const {
    if (const Operand* named = register_named(text)) return *named;
    if (text.ends_with(']')) return read_address(text);
    const bool is_numbered = is_digit(text.at(0)) && text.find_first_not_of("0123456789") == text.size() - 1;
    if (!is_numbered && (is_digit(text[0]) || text[0] == '-')) return {.value = number_in(text)};
    if (!is_numbered) return {.value = listing_.line_of.at(std::string(text))};
    const auto [first, last] = numbered_.equal_range(std::string(text.substr(0, text.size() - 1)));
    const auto ahead = std::find_if(first, last, [&](const auto& label) { return label.second > position; });
    if (ahead == (text.ends_with('f') ? last : first)) throw std::runtime_error("no such label");
    return {.value = (text.ends_with('f') ? ahead : std::prev(ahead))->second};
  }

  Operand read_address(Text text) const {
    static const std::map<Text, int> sizes = {{"byte", 1},     {"word", 2},     {"dword", 4},   {"qword", 8},
                                              {"xmmword", 16}, {"ymmword", 32}, {"zmmword", 64}};
    Operand address{OperandKind::kMemory};
    if (std::string size(take_until(text, "[")); !size.empty()) {
      std::ranges::transform(size, size.begin(), [](char letter) { return letter | ' '; });
      address.bytes = sizes.at(size.substr(0, size.find(' ')));
      address.is_broadcast = size.ends_with("bcst");
    }
    for (bool is_negative = false; !text.empty();) {
      const char following = text.at(text.find_first_of("+-]"));
      if (const Text term = take_until(text, "+-]"); !term.empty()) add_term(address, term, is_negative);
      is_negative = following == '-';
    }
    return address;
  }

  void add_term(Operand& address, Text term, bool is_negative) const {
    const Operand* named = nullptr;
    Word product = 1;
    while (!term.empty()) {
      const Text factor = take_until(term, "*");
      if (const Operand* found = register_named(factor)) {
        named = found;
      } else {
        product *= is_digit(factor.at(0)) ? number_in(factor) : listing_.offset_of.at(std::string(factor));
      }
    }
    if (named == nullptr) {
      address.value += is_negative ? -product : product;
    } else if (named->kind != OperandKind::kGeneral) {
      throw std::runtime_error("a vector in an address");
    } else if (address.number == kNoRegister && product == 1) {
      address.number = named->number;
    } else {
      address.index = named->number;
      address.scale = static_cast<int>(product);
    }
  }

  Listing& listing_;
  std::multimap<std::string, std::size_t> numbered_;
};

bool needs_avx512(const Operand& operand) {
  return operand.kind == OperandKind::kMask || operand.is_broadcast ||
         (operand.kind == OperandKind::kVector && (operand.bytes == 64 || operand.number >= 16));
}

}  // namespace

Listing::Listing(const std::string& source, bool has_avx512) {
  Reader reader(*this);
  const std::string text = without_comments(source);
  for (Text rest = text; !rest.empty();) reader.note(take_until(rest, "\n;"));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    try {
      reader.decode(i);
      if (!has_avx512 && (lines[i].mask != 0 || std::ranges::any_of(lines[i].operands, needs_avx512)))
        throw std::runtime_error("an operand that AVX2 lacks");
    } catch (const std::exception& error) {
      throw std::runtime_error("cannot read '" + lines[i].text + "': " + error.what());
    }
  }
}

}  // namespace zeroword::codegen::machine
