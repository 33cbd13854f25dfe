// SVE assembler for any vector length. The body sits in a loop over the eight lanes, which WHILELT ends after
// four rounds with vectors of 128 bits and after one with 512 bits or more. Lanes are independent, so an
// output that aliases an input is as safe in the loop as it is in one round.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/codegen/machines/aarch64/lanes/arm_lanes.hpp"
#include "host/codegen/machines/aarch64/lanes/facts.hpp"
#include "host/codegen/machines/aarch64/listing.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {
namespace {

constexpr int kSveLimbBytes = 8 * kSveLanes;
// LDR and STR reach this many whole vectors above sp. Any further slots have the size of a limb, above x12.
constexpr int kSveVectorSlots = 256;
// LD1RD reaches this many words above x11.
constexpr std::size_t kSveNearConstants = 64;

// An immediate offset would be scaled by the vector length, so a limb's offset goes through x16.
class SveMover : public Mover {
 public:
  explicit SveMover(Aarch64Listing& body) : body_(body) {}

  void move(const Place& to, const Place& from) override {
    if (!to.is_register()) {
      transfer(false, from.number, to);
    } else if (from.is_register()) {
      body_.print(fmt::format("movprfx z{}, z{}", to.number, from.number));
    } else if (from.kind == Place::Kind::kConstant) {
      broadcast(to.number, from.index);
    } else {
      transfer(true, to.number, from);
    }
  }

  const std::vector<std::uint64_t>& constants() const { return constants_; }

 private:
  void transfer(bool is_load, int vector, const Place& place) {
    const bool is_on_stack = place.kind == Place::Kind::kStack;
    if (is_on_stack && place.index < kSveVectorSlots) {
      return body_.print(
          fmt::format("{} z{}, [sp, #{}, mul vl]", is_load ? "ldr" : "str", vector, place.index));
    }
    std::string base = is_on_stack ? "x12" : fmt::format("x{}", place.number);
    const int limb = static_cast<int>(place.index) - (is_on_stack ? kSveVectorSlots : 0);
    if (limb != 0) {
      body_.add("x16", base, limb * kSveLimbBytes);
      base = "x16";
    }
    body_.print(is_load ? fmt::format("ld1d z{}.d, p0/z, [{}]", vector, base)
                        : fmt::format("st1d z{}.d, p0, [{}]", vector, base));
  }

  void broadcast(int vector, std::uint64_t word) {
    if (word <= INT8_MAX) return body_.print(fmt::format("mov z{}.d, #{}", vector, word));
    const auto [entry, is_new] = indices_.try_emplace(word, constants_.size());
    if (is_new) constants_.push_back(word);
    const std::size_t index = entry->second, near = index % kSveNearConstants;
    if (index != near) body_.add("x16", "x11", static_cast<int>(8 * (index - near)));
    body_.print(fmt::format("ld1rd z{}.d, p0/z, [{}, #{}]", vector, index == near ? "x11" : "x16", 8 * near));
  }

  Aarch64Listing& body_;
  std::vector<std::uint64_t> constants_;
  std::map<std::uint64_t, std::size_t> indices_;
};

// A vector has up to 256 bytes.
void lower_stack_by_vectors(Aarch64Listing& listing, int vectors) {
  constexpr int kStep = kAarch64StackStep / 256;
  for (; vectors > 0; vectors -= kStep) {
    listing.print(fmt::format("addvl sp, sp, #-{}", std::min(vectors, kStep)));
    listing.print(kAarch64Probe);
  }
}

std::string emit_sve_part(const Function& function) {
  Aarch64Listing before, body;
  SveMover mover(body);
  const VectorFrame frame = print_pattern_code(select_sve(function), mover, body);
  const int vector_slots = std::min(frame.stack_slots, kSveVectorSlots);
  const int further_bytes = (frame.stack_slots - vector_slots) * kSveLimbBytes;

  if (further_bytes != 0) before.print("mov x12, sp");
  lower_stack_by_vectors(before, vector_slots);
  if (!mover.constants().empty()) before.address_constants(function, "x11");
  before.print("mov x9, #0");
  before.print(fmt::format("mov x10, #{}", kSveLanes));
  before.print("whilelt p0.d, x9, x10");
  before.label("2");

  for (std::size_t i = 0; i < function.parameters.size(); ++i)
    body.print(fmt::format("addvl x{0}, x{0}, #1", i));
  body.print("incd x9");
  body.print("whilelt p0.d, x9, x10");
  // A conditional branch reaches 1 MiB, and an instruction of 4 bytes has more than 12 bytes of text.
  if (body.text().size() < 3 << 20) {
    body.print("b.first 2b");
  } else {
    body.print("b.nfrst 3f");
    body.print("b 2b");
    body.label("3");
  }
  return contract_comment(function, kSveLanes) + ".arch armv8.2-a+sve\n" +
         aarch64_function(function, kSveLimbBytes, {saved_vectors(frame), further_bytes, vector_slots != 0},
                          before.text() + body.text(), mover.constants());
}

}  // namespace

std::string emit_sve(const Function& function) {
  const Function bounded = bound_loads(function, 64);
  return bounded.calls.empty() ? emit_sve_part(bounded)
                               : emit_aarch64_calls(bounded, kSveLimbBytes, emit_sve_part);
}

}  // namespace zeroword::codegen
