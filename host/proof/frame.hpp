// The macros that fit a kernel's text to an object format. The checker owns them, since a proof rests on what
// they do; the generator copies them into each file. README.md says what each must be.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace zeroword::proof {

inline constexpr std::array<std::string_view, 3> kInstructionSets{"x86_64", "aarch64", "armv7"};

// The last line of every prelude.
inline constexpr std::string_view kEndOfPrelude = "/* ---- The end of the frame ---- */\n";

// Plain assembler, which may be repeated in one file. The format is elf, macho or coff; armv7 has only elf.
std::string frame_macros(std::string_view instruction_set, std::string_view format);

// Lets the C preprocessor choose among those. With `is_prefixed`, each symbol begins with zeroword_.
std::string frame_prelude(std::string_view instruction_set, bool is_prefixed);

}  // namespace zeroword::proof
