#include "host/proof/frame.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <map>

namespace zeroword::proof {
namespace {

std::string_view frame_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> texts{
#include "frames.inc"
  };
  return texts.at(name);
}

}  // namespace

std::string frame_macros(std::string_view instruction_set, std::string_view format) {
  static const std::map<std::pair<std::string_view, std::string_view>, std::string> files{
      {{"x86_64", "elf"}, "elf dwarf x86_64.dwarf x86_64.elf"},
      {{"x86_64", "macho"}, "macho dwarf x86_64.dwarf"},
      {{"x86_64", "coff"}, "coff x86_64.coff"},
      {{"aarch64", "elf"}, "elf dwarf aarch64.dwarf aarch64.lo12 aarch64.elf"},
      {{"aarch64", "macho"}, "macho dwarf aarch64.dwarf aarch64.macho"},
      {{"aarch64", "coff"}, "coff aarch64.lo12 aarch64.coff"},
      {{"armv7", "elf"}, "elf dwarf armv7.elf"}};
  std::string text = fmt::format(".ifndef .Lzw.defined\n.set .Lzw.defined, 1\n{}", frame_file("common"));
  for (const absl::string_view name : absl::StrSplit(files.at({instruction_set, format}), ' '))
    text += frame_file(std::string(name));
  return text + ".endif\n";
}

std::string frame_prelude(std::string_view instruction_set, bool is_prefixed) {
  std::string text(frame_file("switches"));
  if (is_prefixed) text += "#ifndef ZEROWORD_PLAIN_SYMBOLS\n.set .Lzw.prefixed, 1\n#endif\n";
  const bool has_only_elf = instruction_set == "armv7";
  text += fmt::format("#if !defined(__{}__)\n#error \"these kernels are for {}: use a compiler for that\"\n",
                      has_only_elf ? "arm" : instruction_set, instruction_set);
  if (!has_only_elf) {
    text += fmt::format("#elif defined(__APPLE__)\n{}#elif defined(_WIN32) || defined(__CYGWIN__)\n{}",
                        frame_macros(instruction_set, "macho"), frame_macros(instruction_set, "coff"));
  }
  return fmt::format("{}#else\n{}#endif\n{}", text, frame_macros(instruction_set, "elf"), kEndOfPrelude);
}

}  // namespace zeroword::proof
