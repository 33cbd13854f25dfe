#include "tests/host/proof/assembled.hpp"

#include <absl/strings/str_replace.h>

namespace zeroword::proof {

std::string source_of(const codegen::Target& target, const std::string& name, const std::string& statements) {
  std::string head = ".intel_syntax noprefix;.text;";
  if (target.name == "aarch64") head = ".text;";
  if (target.name == "armv7") head = ".syntax unified;.text;#ifdef __thumb__;.thumb;#else;.arm;#endif;";
  const std::string entry = target.lanes > 1 ? "vector;" : "scalar;";
  return absl::StrReplaceAll(head + ".p2align 2;.zw_kernel @, 3, " + entry + statements + ";.text;.zw_end @;",
                             {{"; ", "\n"}, {";", "\n"}, {"@", name}});
}

}  // namespace zeroword::proof
