// The outer function of a kernel that loops, for every x86 target. Its frame holds the scratch array and then
// the addresses of the parameters; rbx counts the rounds.
#include <fmt/core.h>

#include "host/codegen/machines/x86/listing.hpp"
#include "host/codegen/machines/x86/x86.hpp"

namespace zeroword::codegen {

std::string emit_x86_calls(const Function& function, int lanes, std::string (*emit_part)(const Function&)) {
  std::string parts;
  for (int i = 0; i < std::ssize(function.parts); ++i) parts += emit_part(named_part(function, i));

  X86Listing listing(function, lanes);
  const int limb_bytes = 8 * lanes, scratch = static_cast<int>(function.parameters.size());
  const auto register_of = [](int argument) { return general_register(argument_registers().at(argument)); };
  const auto saved = [&](int slot) {
    return fmt::format("[rsp+{}]", function.scratch_limbs * limb_bytes + 8 * slot);
  };
  for (int i = 0; i < scratch; ++i) listing.print("mov", {saved(i), register_of(i)});
  for (const Call& call : function.calls) {
    if (call.times > 1) {
      listing.print("mov", {"rbx", "0"});
      listing.print("2:", {});
    }
    for (int i = 0; i < std::ssize(call.arguments); ++i) {
      const auto [parameter, offset, stride] = call.arguments[i];
      listing.print("mov", {register_of(i), parameter == scratch ? "rsp" : saved(parameter)});
      if (offset != 0) listing.print("add", {register_of(i), std::to_string(offset * limb_bytes)});
      if (stride == 0 || call.times == 1) continue;
      listing.print("imul", {"rax", "rbx", std::to_string(stride * limb_bytes)});
      listing.print("add", {register_of(i), "rax"});
    }
    listing.print("call", {function.name + "_" + function.parts[call.part].name});
    if (call.times == 1) continue;
    listing.print("add", {"rbx", "1"});
    listing.print("cmp", {"rbx", std::to_string(call.times)});
    listing.print("jne", {"2b"});
  }
  if (lanes > 1) listing.print("vzeroupper", {});
  const int frame = function.scratch_limbs * limb_bytes + 8 * scratch;
  return parts + listing.finish_aligned({kRbx}, frame);
}

}  // namespace zeroword::codegen
