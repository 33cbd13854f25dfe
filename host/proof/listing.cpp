#include "host/proof/listing.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "host/proof/frame.hpp"

namespace zeroword::proof {
namespace {

// Both instruction sets give the instructions that the checker knows the same meaning.
constexpr const char* kThumbOrArm = "\n#ifdef __thumb__\n.thumb\n#else\n.arm\n#endif\n";

std::string without_comments(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t start = std::min(text.find('/'), text.size());
    result += text.substr(0, start);
    text.remove_prefix(start);
    if (text.empty()) break;
    const bool is_block = text.starts_with("/*");
    const std::size_t end = text.find(is_block ? "*/" : "\n", 2);
    if (end == std::string_view::npos || !(is_block || text.starts_with("//")))
      throw Unproved("the text has a slash that starts no whole comment");
    // A comment of several lines could join two statements, so it has its lines to itself.
    const auto lines = std::ranges::count(text.substr(0, end), '\n');
    text.remove_prefix(is_block ? end + 2 : end);
    if (lines != 0 && !result.empty() && result.back() != '\n' && !text.starts_with('\n'))
      throw Unproved("a comment of several lines lies within a statement");
    result += lines == 0 ? std::string(" ") : std::string(lines, '\n');
  }
  return result;
}

std::vector<std::string> operands_in(std::string_view text) {
  std::vector<std::string> operands;
  if (text.empty()) return operands;
  operands.emplace_back();
  int depth = 0;
  for (const char letter : text) {
    depth +=
        static_cast<int>(letter == '[' || letter == '{') - static_cast<int>(letter == ']' || letter == '}');
    if (letter == ',' && depth == 0) {
      operands.emplace_back();
    } else {
      operands.back() += letter;
    }
  }
  for (std::string& operand : operands) absl::StripAsciiWhitespace(&operand);
  return operands;
}

enum class Section { kNone, kCode, kConstants };

class ListingReader {
 public:
  Listing listing;

  void read(int line, std::string_view text) {
    // The one kind of label that is local in every format.
    if (text == "2:" && section_ == Section::kCode) {
      loop_ = fmt::format(".Lzw.loop.{}", line);
      listing.labels[loop_] = listing.code.size();
      return;
    }
    if (text.ends_with(':')) return place_label(std::string(text.substr(0, text.size() - 1)));
    const std::size_t blank = std::min(text.find_first_of(" \t"), text.size());
    Instruction statement{line, std::string(text.substr(0, blank)), operands_in(text.substr(blank))};
    if (statement.name.starts_with(".zw_")) return expand(statement);
    if (statement.name.starts_with('.')) return obey(statement, text);
    if (section_ != Section::kCode || !is_only_an_instruction(text))
      throw Unproved("this is neither an instruction among the code nor a known directive");
    if (statement.operands.size() == 1 && statement.operands[0] == "2b") statement.operands[0] = loop_;
    listing.code.push_back(std::move(statement));
  }

 private:
  static bool is_letter(char letter) { return absl::ascii_isalnum(letter) || letter == '_' || letter == '.'; }

  // Of a line that no kernel reaches, nothing else is asked. So it must hold no label, assignment or
  // second statement, and no quotation mark, which would hide the start of a comment.
  static bool is_only_an_instruction(std::string_view text) {
    const auto is_plain = [](char letter) {
      return is_letter(letter) || std::string_view(" \t,+-*#![]{}").find(letter) != std::string_view::npos;
    };
    return absl::ascii_isalpha(text.front()) && std::ranges::all_of(text, is_plain);
  }

  // The labels that begin with .Lzw. are the frame's switches.
  void place_label(const std::string& name) {
    if (section_ == Section::kNone || !std::ranges::all_of(name, is_letter) ||
        !(name.starts_with(".L") || absl::ascii_isalpha(name[0])) || name.starts_with(".Lzw.") ||
        listing.labels.contains(name) || listing.constants.contains(name)) {
      throw Unproved("the label is malformed, repeated or outside the code and the constants");
    }
    if (section_ == Section::kCode) listing.labels[name] = listing.code.size();
    if (section_ == Section::kConstants) listing.constants[name] = listing.data.size();
  }

  // What the frame's macros put among the instructions. A function's first and last end a piece of code, so
  // nothing runs into an entry that only some format has.
  void expand(const Instruction& macro) {
    static const std::set<std::string_view> unwinding{
        ".zw_pushed", ".zw_popped",   ".zw_grown",  ".zw_shrunk", ".zw_framed",  ".zw_unframed",
        ".zw_saved",  ".zw_restored", ".zw_probed", ".zw_body",   ".zw_epilogue"};
    const auto& [line, name, operands] = macro;
    for (const std::string& operand : operands) {
      if (operand.empty() || !std::ranges::all_of(operand, is_letter))
        throw Unproved("a macro takes only plain words");
    }
    const std::size_t count = operands.size();
    if (name == ".zw_constants" && count == 0) return enter(Section::kConstants, line);
    if (section_ != Section::kCode) throw Unproved("this macro belongs among the code");
    if (name == ".zw_kernel" && count == 3) {
      enter(Section::kCode, line);
      place_label(operands[0]);
      listing.exported.push_back(operands[0]);
      listing.entries[operands[0]] = {small_number(operands[1], 0, 8), operands[2] == "vector"};
    } else if ((name == ".zw_part" || name == ".zw_end") && count == 1) {
      enter(Section::kCode, line);
      if (name == ".zw_part") place_label(operands[0]);
    } else if (name == ".zw_address" && count == 2) {
      listing.code.push_back({line, "adrp", operands});
      listing.code.push_back({line, "add", {operands[0], operands[0], ":lo12:" + operands[1]}});
    } else if ((name == ".zw_enter" || name == ".zw_leave") && count == 0) {
      listing.code.push_back(macro);
    } else if (!unwinding.contains(name)) {
      throw Unproved("the checker does not know this macro");
    }
  }

  void enter(Section section, int line) {
    section_ = section;
    listing.code.push_back({line});
  }

  void obey(const Instruction& directive, std::string_view text) {
    const std::vector<std::string>& operands = directive.operands;
    if (text == ".text") {
      enter(Section::kCode, directive.line);
    } else if (directive.name == ".p2align" && operands.size() == 1) {
      const std::size_t size = std::size_t{1} << small_number(operands[0], 0, 12);
      if (section_ == Section::kConstants)
        listing.data.resize((listing.data.size() + size - 1) / size * size);
    } else if (directive.name == ".quad" && section_ == Section::kConstants) {
      for (const std::string& operand : operands) {
        for (const std::uint64_t byte : word_literal(operand, 64).limbs(8, 8)) listing.data.push_back(byte);
      }
    } else if (text != ".intel_syntax noprefix" && text != ".syntax unified") {
      throw Unproved("the checker does not know this directive");
    }
  }

  Section section_ = Section::kNone;
  std::string loop_;  // the latest label 2
};

// Only whole comments may precede it. Blank lines take its place.
std::string_view remove_prelude(std::string& text) {
  for (const std::string_view instruction_set : kInstructionSets) {
    for (const bool is_prefixed : {false, true}) {
      const std::string prelude = frame_prelude(instruction_set, is_prefixed);
      const std::size_t start = text.find(prelude);
      if (start == std::string::npos) continue;
      if (without_comments(text.substr(0, start)).find_first_not_of(" \n") != std::string::npos)
        throw Unproved("something other than a comment precedes the frame's macros");
      text.replace(start, prelude.size(), std::ranges::count(prelude, '\n'), '\n');
      return instruction_set;
    }
  }
  throw Unproved("the frame's macros are absent, changed, or from another version of zeroword");
}

}  // namespace

Integer literal(std::string_view text) {
  if (text.starts_with('-') && !text.starts_with("--")) return -literal(text.substr(1));
  const bool is_hex = text.starts_with("0x");
  const std::string_view digits = text.substr(is_hex ? 2 : 0);
  // An assembler reads a leading 0 as octal.
  if (digits.empty() || (!is_hex && digits.size() > 1 && digits.front() == '0') ||
      !std::ranges::all_of(digits, is_hex ? absl::ascii_isxdigit : absl::ascii_isdigit)) {
    throw Unproved("a register or a number was expected");
  }
  return Integer::from_text(text);
}

Integer word_literal(std::string_view text, int bits) {
  const Integer value = literal(text);
  if (value.bits() > bits) throw Unproved("a number does not fit a word");
  return value % power_of_two(bits);
}

int small_number(std::string_view text, int least, int most) {
  const Integer value = literal(text);
  if (value < least || value > most)
    throw Unproved(fmt::format("a number is not from {} to {}", least, most));
  return static_cast<int>(value.low_word());
}

Listing read_listing(std::string_view text) {
  ListingReader reader;
  std::string lines = absl::StrReplaceAll(std::string(text), {{"\r\n", "\n"}});
  reader.listing.instruction_set = remove_prelude(lines);
  // The preprocessor joins lines that end in a backslash, even within a comment.
  if (lines.find('\\') != std::string::npos || lines.find("?\?/") != std::string::npos)
    throw Unproved("the text has a backslash");
  // A carriage return alone ends a line for it, and so a comment.
  const auto is_control = [](char letter) {
    return absl::ascii_iscntrl(letter) && letter != '\n' && letter != '\t';
  };
  if (std::ranges::any_of(lines, is_control)) throw Unproved("the text has a control character");
  const std::string plain = absl::StrReplaceAll(without_comments(lines), {{kThumbOrArm, "\n\n\n\n\n\n"}});
  int line = 0;
  for (const absl::string_view whole : absl::StrSplit(plain, '\n')) {
    ++line;
    const std::string statement(absl::StripAsciiWhitespace(whole));
    try {
      if (statement.find(';') != std::string::npos) throw Unproved("a line holds one statement");
      if (!statement.empty()) reader.read(line, statement);
    } catch (const Unproved& failure) {
      throw Unproved(fmt::format("line {}: {}", line, failure.what()));
    }
  }
  reader.listing.code.push_back({line});
  return std::move(reader.listing);
}

}  // namespace zeroword::proof
