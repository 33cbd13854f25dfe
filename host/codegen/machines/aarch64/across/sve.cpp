// SVE assembler for limbs across lanes. It is right only with vectors of 512 bits, which whoever calls it
// must check. x11 has the address of the constants, x12 that of the spilled masks, and x16 any that is too
// far for an offset. p0 is true in every lane, and p7 in those of the last load or store of fewer than eight
// words.
#include <fmt/core.h>

#include <bit>
#include <map>
#include <memory>
#include <utility>

#include "host/codegen/ir/vectors/passes.hpp"
#include "host/codegen/machines/aarch64/across/sve_selection.hpp"
#include "host/codegen/machines/aarch64/patterns.hpp"
#include "host/codegen/machines/across.hpp"
#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen::across {
namespace {

constexpr int kSveVectorBytes = 8 * kLanes;
constexpr int kSveMaskBytes = kLanes;

// The body of one function, with its loads, stores and constants.
class SveMemory {
 public:
  Aarch64Listing& body() { return body_; }
  const std::vector<std::uint64_t>& table() const { return table_; }

  // LDR or STR of a whole register, such as z3 or p1.
  void transfer(const char* mnemonic, char file, int number, const std::string& base, int offset) {
    const std::string from = scaled(base, offset, file == 'z' ? kSveVectorBytes : kSveMaskBytes, 256);
    body_.print(fmt::format("{} {}{}, {}", mnemonic, file, number, from));
  }

  void transfer_words(const Step& step, int number) {
    const bool is_store = step.op == Op::kStore;
    const std::string base = fmt::format("x{}", step.parameter);
    const int offset = 8 * static_cast<int>(step.immediate);
    if (step.op == Op::kLoadRepeated) return load_repeated(number, base, offset, step.words);
    if (step.words == kLanes) return transfer(is_store ? "str" : "ldr", 'z', number, base, offset);
    if (std::exchange(partial_words_, step.words) != step.words)
      body_.print(fmt::format("ptrue p7.d, vl{}", step.words));
    const std::string address = scaled(base, offset, kSveVectorBytes, 8);
    body_.print(is_store ? fmt::format("st1d z{}.d, p7, {}", number, address)
                         : fmt::format("ld1d z{}.d, p7/z, {}", number, address));
  }

  void vector_constant(int number, const Lanes& lanes) {
    const std::uint64_t word = lanes[0];
    const auto as_signed = static_cast<std::int64_t>(word);
    const bool is_uniform = lanes == in_every_lane(word);
    if (is_uniform && as_signed >= INT8_MIN && as_signed <= INT8_MAX) {
      body_.print(fmt::format("mov z{}.d, #{}", number, as_signed));
    } else if (is_uniform && std::popcount(word ^ std::rotl(word, 1)) == 2) {  // one run of ones
      body_.print(fmt::format("dupm z{}.d, #{:#x}", number, word));
    } else {
      transfer("ldr", 'z', number, "x11", offset_in_table(lanes));
    }
  }

  void mask_constant(int number, std::uint64_t bits) {
    if (bits == 0) return body_.print(fmt::format("pfalse p{}.b", number));
    if (std::has_single_bit(bits + 1))
      return body_.print(fmt::format("ptrue p{}.d, vl{}", number, std::popcount(bits)));
    Lanes bytes{};
    for (int lane = 0; lane < kLanes; ++lane) bytes[0] |= (bits >> lane & 1) << (8 * lane);
    transfer("ldr", 'p', number, "x11", offset_in_table(bytes));
  }

 private:
  std::string in_x16(const std::string& base, int offset) {
    body_.add("x16", base, offset);
    return "[x16]";
  }

  // For an instruction whose offset counts fewer than `reach` registers of `size` bytes.
  std::string scaled(const std::string& base, int offset, int size, int reach) {
    if (offset % size != 0 || offset / size >= reach) return in_x16(base, offset);
    return fmt::format("[{}, #{}, mul vl]", base, offset / size);
  }

  void load_repeated(int number, const std::string& base, int offset, int words) {
    const bool is_near = offset % (8 * words) == 0 && offset <= (words == 1 ? 504 : 112);
    const std::string address = is_near ? fmt::format("[{}, #{}]", base, offset) : in_x16(base, offset);
    body_.print(fmt::format("{} z{}.d, p0/z, {}", words == 1 ? "ld1rd" : "ld1rqd", number, address));
  }

  int offset_in_table(const Lanes& lanes) {
    const auto [entry, is_new] = offsets_.try_emplace(lanes, static_cast<int>(8 * table_.size()));
    if (is_new) table_.insert(table_.end(), lanes.begin(), lanes.end());
    return entry->second;
  }

  Aarch64Listing body_;
  std::vector<std::uint64_t> table_;
  std::map<Lanes, int> offsets_;
  int partial_words_ = 0;
};

class SveKindMover : public Mover {
 public:
  SveKindMover(const Code& code, Kind kind, SveMemory& memory) : code_(code), kind_(kind), memory_(memory) {}

  // A register is copied only for the instruction that follows to overwrite it, and a mask never is.
  void move(const Place& to, const Place& from) override {
    if (!to.is_register()) return transfer_slot("str", from.number, to);
    if (from.kind == Place::Kind::kStack) return transfer_slot("ldr", to.number, from);
    if (from.is_register())
      return memory_.body().print(fmt::format("movprfx z{}, z{}", to.number, from.number));
    const Step& source = code_.steps[from.index];
    if (kind_ == Kind::kMask) return memory_.mask_constant(to.number, source.lanes[0]);
    if (source.op == Op::kConstant) return memory_.vector_constant(to.number, source.lanes);
    memory_.transfer_words(source, to.number);
  }

 private:
  void transfer_slot(const char* mnemonic, int number, const Place& place) {
    const int slot = static_cast<int>(place.index);
    if (kind_ == Kind::kMask) return memory_.transfer(mnemonic, 'p', number, "x12", slot * kSveMaskBytes);
    memory_.transfer(mnemonic, 'z', number, "sp", slot * kSveVectorBytes);
  }

  const Code& code_;
  Kind kind_;
  SveMemory& memory_;
};

}  // namespace

std::string emit_sve(const Function& function) {
  const SveSelection selection = select_sve_instructions(*function.across);
  const Code& code = selection.code;
  const Function selected{.name = function.name, .across = std::make_shared<const Code>(code)};
  const Function vector_uses = uses_of(selected, Kind::kVector), mask_uses = uses_of(selected, Kind::kMask);
  SveMemory memory;
  SveKindMover vector_mover(code, Kind::kVector, memory), mask_mover(code, Kind::kMask, memory);
  Allocator vectors(vector_uses, arm_vector_registers(), vector_mover);
  Allocator masks(mask_uses, {.size = 7, .order = {1, 2, 3, 4, 5, 6}}, mask_mover);
  const auto operand = [&](int value) -> PatternOperand {
    return {value == 0 ? nullptr : code.steps[value].kind == Kind::kMask ? &masks : &vectors, Value{value}};
  };
  Aarch64Listing& body = memory.body();
  for (int position = 1; position < std::ssize(code.steps); ++position) {
    const Step& step = code.steps[position];
    vectors.advance(position);
    masks.advance(position);
    const auto [a, b, c] = step.inputs;
    if (step.op == Op::kCopy) {
      body.print(with_registers(selection.patterns[step.immediate],
                                {operand(a), operand(b), operand(c), operand(step.mask)}, operand(position)));
    }
    if (step.op == Op::kStore) memory.transfer_words(step, vectors.to_register(Value{a}));
  }

  const VectorFrame frame = vector_frame(vectors);
  const int mask_bytes = (masks.stack_slots() * kSveMaskBytes + 15) / 16 * 16;
  const int vector_bytes = frame.stack_slots * kSveVectorBytes;
  Aarch64Listing before;
  if (mask_bytes != 0) before.add("x12", "sp", vector_bytes);
  if (!memory.table().empty()) before.address_constants(function, "x11");
  before.print("ptrue p0.d");
  return contract_comment(function, code.elements) + ".arch armv8.2-a+sve\n" +
         aarch64_function(function, 8, {saved_vectors(frame), mask_bytes + vector_bytes},
                          before.text() + body.text(), memory.table());
}

}  // namespace zeroword::codegen::across
