// NEON assembler for AArch64: the frame, the memory operands and the constants.
#include <fmt/core.h>

#include "host/codegen/machines/aarch64/lanes/arm_lanes.hpp"
#include "host/codegen/machines/aarch64/lanes/facts.hpp"
#include "host/codegen/machines/aarch64/listing.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {
namespace {

constexpr int kNeonBytes = 16;

// x9 has the address of the constants. LDR reaches 4,096 vectors, which is more than any kernel has.
class NeonMover : public Mover {
 public:
  explicit NeonMover(Aarch64Listing& body) : body_(body) {}

  void move(const Place& to, const Place& from) override {
    if (!to.is_register()) {
      body_.print(fmt::format("str q{}, {}", from.number, address(to)));
    } else if (from.is_register()) {
      body_.print(fmt::format("mov v{}.16b, v{}.16b", to.number, from.number));
    } else if (from.kind == Place::Kind::kConstant && from.index == 0) {
      body_.print(fmt::format("movi v{}.2d, #0", to.number));
    } else {
      body_.print(fmt::format("ldr q{}, {}", to.number, address(from)));
    }
  }

 private:
  static std::string address(const Place& place) {
    if (place.kind == Place::Kind::kConstant) return fmt::format("[x9, #{}]", kNeonBytes * (place.index - 1));
    if (place.kind == Place::Kind::kStack) return fmt::format("[sp, #{}]", kNeonBytes * place.index);
    return fmt::format("[x{}, #{}]", place.number, kNeonBytes * place.index);
  }

  Aarch64Listing& body_;
};

std::string emit_neon_part(const Function& function) {
  const NeonCode selected = select_neon(function);
  Aarch64Listing before, body;
  NeonMover mover(body);
  const VectorFrame frame = print_pattern_code(selected.code, mover, body);

  if (!selected.constants.empty()) before.address_constants(function, "x9");

  std::vector<std::uint64_t> constants;
  for (const NeonWords& words : selected.constants) {
    constants.push_back(words[0] | std::uint64_t{words[1]} << 32);
    constants.push_back(words[2] | std::uint64_t{words[3]} << 32);
  }
  return contract_comment(selected.code.function(), kNeonLanes) +
         aarch64_function(function, kNeonBytes, {saved_vectors(frame), kNeonBytes * frame.stack_slots},
                          before.text() + body.text(), constants);
}

}  // namespace

std::string emit_neon(const Function& function) {
  Function bounded = bound_loads(function, 32);
  bounded.word_bits = 32;
  return bounded.calls.empty() ? emit_neon_part(bounded)
                               : emit_aarch64_calls(bounded, kNeonBytes, emit_neon_part);
}

}  // namespace zeroword::codegen
