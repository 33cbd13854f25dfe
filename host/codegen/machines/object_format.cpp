#include "host/codegen/machines/object_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

#include "host/codegen/ir/vectors/code.hpp"
#include "host/proof/frame.hpp"

namespace zeroword::codegen {
namespace {

constexpr std::string_view kKernelMacro = "\n.zw_kernel ", kWrittenBytes = "/* bytes written: ";

std::vector<int> written_bytes(const Function& function, int limb_bytes) {
  std::vector<int> bytes(function.parameters.size());
  const auto reach = [&](std::size_t parameter, std::uint64_t end) {
    bytes.at(parameter) = std::max(bytes.at(parameter), static_cast<int>(end));
  };
  for (const Instruction& instruction : function.instructions) {
    if (instruction.code == Code::kStore)
      reach(instruction.parameter, (instruction.immediate + 1) * limb_bytes);
  }
  for (std::size_t i = 0; !function.calls.empty() && i < bytes.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (parameter.is_output) bytes[i] = parameter.size * parameter.numbers * limb_bytes;
  }
  if (!function.across) return bytes;
  for (const across::Step& step : function.across->steps) {
    if (step.op == across::Op::kStore) reach(step.parameter, 8 * (step.immediate + step.words));
  }
  return bytes;
}

}  // namespace

std::string assembler_macros(const Target& target, ObjectFormat format) {
  constexpr std::array kNames{"elf", "macho", "coff"};
  return proof::frame_macros(target.architecture->instruction_set, kNames.at(static_cast<int>(format)));
}

std::string kernels_prelude(const Target& target, bool is_prefixed) {
  return proof::frame_prelude(target.architecture->instruction_set, is_prefixed);
}

std::string_view kernels_body(std::string_view file_text) {
  const std::size_t end = file_text.find(proof::kEndOfPrelude);
  return end == std::string_view::npos ? file_text : file_text.substr(end + proof::kEndOfPrelude.size());
}

std::string function_opening(const Function& function, int limb_bytes, bool has_vectors) {
  if (function.is_part) return fmt::format("\n.zw_part {}\n", function.name);
  // LLVM 14 would take a comment on the same line for an argument.
  return fmt::format("{}{}, {}, {}\n{}{} */\n", kKernelMacro, function.name, function.parameters.size(),
                     has_vectors ? "vector" : "scalar", kWrittenBytes,
                     fmt::join(written_bytes(function, limb_bytes), " "));
}

std::vector<ExportedKernel> exported_kernels(std::string_view text) {
  std::vector<ExportedKernel> kernels;
  for (std::size_t at = 0; (at = text.find(kKernelMacro, at)) != std::string_view::npos;) {
    at += kKernelMacro.size();
    const std::string line(text.substr(at, text.find("*/", at) - at));
    std::istringstream numbers(line.substr(line.find(kWrittenBytes) + kWrittenBytes.size()));
    kernels.push_back({line.substr(0, line.find(',')), {std::istream_iterator<int>(numbers), {}}});
  }
  return kernels;
}

}  // namespace zeroword::codegen
