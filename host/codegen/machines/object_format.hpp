// An emitter's text is the same for ELF, Mach-O and Windows. It leaves symbols, sections and unwind tables to
// macros whose names begin with .zw_, and those must precede it. host/proof/frames/ has them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {

enum class ObjectFormat { kElf, kMachO, kCoff };

// Plain assembler, with no preprocessor line; it may be repeated in one file. The kernels then follow that
// platform's C ABI. armv7 has only ELF. `.set .Lzw.hidden, 1` before a kernel hides its symbol, and
// `.set .Lzw.prefixed, 1` puts zeroword_ before it.
std::string assembler_macros(const Target& target, ObjectFormat format);

// What opens NAME_kernels.S: it lets the C preprocessor choose the macros.
std::string kernels_prelude(const Target& target, bool is_prefixed = false);
// What follows that. Only for armv7 has it preprocessor lines.
std::string_view kernels_body(std::string_view file_text);

// The lines that open a function, up to its first instruction. `limb_bytes` covers all lanes. Windows on x86
// needs to know whether it `has_vectors`.
std::string function_opening(const Function& function, int limb_bytes, bool has_vectors);

struct ExportedKernel {
  std::string name;
  std::vector<int> written_bytes;  // behind each pointer
};
// Those that function_opening() has opened in a text.
std::vector<ExportedKernel> exported_kernels(std::string_view text);

}  // namespace zeroword::codegen
