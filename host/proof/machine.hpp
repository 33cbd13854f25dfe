// What every instruction set shares: words, the memory that a contract allows, the stack, and the flow of
// control.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "host/proof/contract.hpp"
#include "host/proof/listing.hpp"
#include "host/proof/program.hpp"

namespace zeroword::proof {

enum class Base { kNone, kParameter, kStack, kAlignedStack, kConstants, kPage, kCode, kSignedCode };

// What a register or a word of memory holds: a number, or an address, which never depends on an input. A
// number is `term` modulo the size of a word. A vector is one word, which stands for every lane.
struct Word {
  Term term = 0;
  Base base = Base::kNone;
  int parameter = 0;
  std::int64_t offset = 0;
  bool operator==(const Word&) const = default;
};

// A word, and the carry or borrow out of it: 0 or 1.
struct Carried {
  Word word;
  std::optional<Term> flag;
};

// Every method throws Unproved where the kernel does what it may not.
class Machine {
 public:
  static constexpr Word kStackAtEntry{.base = Base::kStack};
  static constexpr Word kCaller{.base = Base::kCode, .offset = -1};

  Machine(const Promises& promises, const Contract& contract, const Listing& listing);

  std::string_view target() const { return promises_.target; }
  int word_bits() const { return promises_.word_bits; }
  int lanes() const { return promises_.lanes; }
  const Entry& entry() const { return listing_.entries.at(contract_.symbol); }

  Word constant(const Integer& value) { return {program.constant(value)}; }
  Word unknown() { return {program.unknown(word_bits())}; }  // equal to no other word
  Word label(std::string_view name) const;
  Term wrapping(const Word& word) const;  // congruent to the number
  Term value(const Word& word) { return program.low(wrapping(word), word_bits()); }
  static Term flag(const std::optional<Term>& flag);

  // An address may take a constant. The flag is then undefined.
  Carried add(const Word& a, const Word& b, std::optional<Term> carry = {});
  Carried subtract(const Word& a, const Word& b, std::optional<Term> borrow = {});
  Word bitwise(Op op, const Word& a, const Word& b);
  Word select(Term bit, const Word& if_set, const Word& if_clear);
  Word shift_right(const Word& a, int bits);
  std::optional<bool> is_zero(const Word& word);  // where that is the same for every input

  // The frame lies between the stack pointer and its value at entry.
  const Word& stack_pointer() const { return stack_pointer_; }
  void set_stack_pointer(const Word& pointer);
  void align_stack_pointer();  // down to a multiple of 64
  Word load(const Word& address, int bytes);
  void store(const Word& address, int bytes, const Word& word);

  // Carries out instructions from the contract's symbol on, until one jumps to kCaller with the stack as it
  // was.
  void run(const std::function<void(const Instruction&)>& carry_out);
  Word next_instruction() const { return {.base = Base::kCode, .offset = next_}; }
  void jump(const Word& target);

  std::vector<Term> inputs() const { return inputs_; }
  std::vector<Term> limbs_of(const Operand& result);

  Program program;

 private:
  struct Cell {
    int bytes = 0;
    Word word;
  };
  using Cells = std::map<std::int64_t, Cell>;

  Word place_of(std::string_view name) const;
  Word moved(Word address, const Word& by, int sign);
  std::int64_t highest(const Word& address) const;
  Cells& frame_cells(const Word& address, int bytes);
  std::pair<int, int> limb_at(const Word& address, int bytes) const;
  Word load_constant(const Word& address, int bytes);

  const Promises& promises_;
  const Contract& contract_;
  const Listing& listing_;
  std::vector<Term> inputs_;
  std::map<std::pair<int, int>, Word> limbs_;  // by parameter and place
  std::set<std::pair<int, int>> written_;      // by place and parameter
  Word stack_pointer_ = kStackAtEntry;
  std::optional<std::int64_t> aligned_from_;  // the aligned stack starts up to 63 bytes below this
  Cells frame_, aligned_frame_;
  std::int64_t next_ = 0;
};

// Each runs the contract's kernel, and requires that it keeps the registers that the ABI saves.
void run_x86(Machine& machine);
void run_arm(Machine& machine);  // AArch64 or ARMv7, by the size of a word

}  // namespace zeroword::proof
