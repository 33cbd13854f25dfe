// The outer function of a kernel that loops. Its frame is the scratch array; r4 counts the rounds, and the
// addresses of the parameters wait in r5 to r8.
#include <fmt/core.h>

#include "host/codegen/machines/armv7/listing.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen::armv7 {

std::string emit_calls(const Function& function, std::string (*emit_part)(const Function&)) {
  constexpr int kCounter = 4, kFirstAddress = 5, kSpare = 12;
  std::string parts;
  for (int i = 0; i < std::ssize(function.parts); ++i) parts += emit_part(named_part(function, i));

  const int scratch = static_cast<int>(function.parameters.size());
  Body body{.frame_bytes = 4 * function.scratch_limbs, .saved = {kCounter}};
  Lines& lines = body.lines;
  for (int i = 0; i < scratch; ++i) {
    body.saved.push_back(kFirstAddress + i);
    print_sum(lines, kFirstAddress + i, i, 0);
  }
  body.saved.push_back(kLinkRegister);
  for (const Call& call : function.calls) {
    if (call.times > 1) {
      print_constant(lines, kCounter, 0);
      lines.emplace_back("2:");
    }
    for (int i = 0; i < std::ssize(call.arguments); ++i) {
      const auto [parameter, offset, stride] = call.arguments[i];
      print_sum(lines, i, parameter == scratch ? kStackPointer : kFirstAddress + parameter, 4 * offset);
      if (stride == 0 || call.times == 1) continue;
      print_constant(lines, kSpare, 4 * stride);
      lines.push_back(fmt::format("mla r{0}, r{1}, r{2}, r{0}", i, kCounter, kSpare));
    }
    lines.push_back(fmt::format("bl {}_{}", function.name, function.parts[call.part].name));
    if (call.times == 1) continue;
    lines.push_back(fmt::format("add r{0}, r{0}, #1", kCounter));
    lines.push_back(fmt::format("cmp r{}, #{}", kCounter, call.times));
    lines.emplace_back("bne 2b");
  }
  return parts + function_text(function, body);
}

}  // namespace zeroword::codegen::armv7
