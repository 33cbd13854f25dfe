// The frame holds, from the top: the addresses of the parameters, x19, the frame record, and the scratch
// array. x19 counts the rounds.
#include <fmt/core.h>

#include <algorithm>

#include "host/codegen/machines/aarch64/listing.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {

std::string emit_aarch64_calls(const Function& function, int bytes_per_limb,
                               std::string (*emit_part)(const Function&)) {
  std::string parts;
  for (int i = 0; i < std::ssize(function.parts); ++i) parts += emit_part(named_part(function, i));

  const int scratch = static_cast<int>(function.parameters.size());
  const auto saved_at = [](int parameter) { return 24 + 8 * parameter; };
  Aarch64Listing listing;
  for (int i = 0; i < scratch; ++i) listing.store(fmt::format("x{}", i), "x29", saved_at(i));

  for (const Call& call : function.calls) {
    if (call.times > 1) {
      listing.print("mov x19, #0");
      listing.label("2");
    }
    for (int i = 0; i < std::ssize(call.arguments); ++i) {
      const auto [parameter, offset, stride] = call.arguments[i];
      const std::string argument = fmt::format("x{}", i);
      if (parameter != scratch) listing.load(argument, "x29", saved_at(parameter));
      listing.add(argument, parameter == scratch ? "sp" : argument, offset * bytes_per_limb);
      if (stride == 0 || call.times == 1) continue;
      listing.print(fmt::format("mov x9, #{}", stride * bytes_per_limb));
      listing.print(fmt::format("madd {0}, x19, x9, {0}", argument));
    }
    listing.print(fmt::format("bl {}_{}", function.name, function.parts[call.part].name));
    if (call.times == 1) continue;
    listing.print("add x19, x19, #1");
    listing.print(fmt::format("cmp x19, #{}", call.times));
    listing.print("b.ne 2b");
  }

  const Aarch64Frame frame{.saved = {"x19"},
                           .bytes = function.scratch_limbs * bytes_per_limb,
                           .has_record = true,
                           .spare = scratch};
  const int lanes = std::max(1, bytes_per_limb * 8 / function.word_bits);
  return parts + contract_comment(function, lanes) +
         aarch64_function(function, bytes_per_limb, frame, listing.text());
}

}  // namespace zeroword::codegen
