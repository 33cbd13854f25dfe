#include "host/proof/machine.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace zeroword::proof {
namespace {

constexpr int kMostInstructions = 1'000'000;

// Removes the cells that have a byte from `start` up to `end`.
template <typename Cells>
void forget(Cells& cells, std::int64_t start, std::int64_t end) {
  auto first = cells.lower_bound(start);
  if (first != cells.begin() && std::prev(first)->first + std::prev(first)->second.bytes > start) --first;
  cells.erase(first, cells.lower_bound(end));
}

}  // namespace

Machine::Machine(const Promises& promises, const Contract& contract, const Listing& listing)
    : program(promises.radix), promises_(promises), contract_(contract), listing_(listing) {
  for (const Operand& input : contract.inputs) {
    const std::vector<Term> limbs = program.input(input.size, input.min, input.max).limbs;
    inputs_.push_back(program.number(limbs));
    for (int i = 0; i < input.size; ++i)
      limbs_[{input.parameter, input.offset + i}] = {program.low(limbs[i], promises.radix)};
  }
}

// An assembler may take a plain word for a register or a macro, and a linker may redirect an exported symbol.
Word Machine::label(std::string_view name) const {
  if (!name.starts_with(".L") &&
      (name.find('_') == std::string_view::npos || listing_.entries.contains(name)))
    throw Unproved("a label that is used starts with .L, or has an underscore and is not exported");
  return place_of(name);
}

Word Machine::place_of(std::string_view name) const {
  for (const Base base : {Base::kCode, Base::kConstants}) {
    const auto& places = base == Base::kCode ? listing_.labels : listing_.constants;
    if (const auto place = places.find(name); place != places.end())
      return {.base = base, .offset = static_cast<std::int64_t>(place->second)};
  }
  throw Unproved("the text has no such label");
}

Term Machine::wrapping(const Word& word) const {
  if (word.base != Base::kNone) throw Unproved("an address is used as a number");
  return word.term;
}

Term Machine::flag(const std::optional<Term>& flag) {
  if (!flag) throw Unproved("the flag that it reads is not set");
  return *flag;
}

Word Machine::moved(Word address, const Word& by, int sign) {
  const Integer half = power_of_two(word_bits() - 1);
  const auto known = program.known(value(by));
  if (!known || address.base == Base::kCode || address.base == Base::kSignedCode ||
      address.base == Base::kPage)
    throw Unproved("an address is not a pointer plus a constant");
  const Integer distance = (*known + half) % (half * 2) - half;
  if (distance.bits() > 24) throw Unproved("an address moves too far");
  address.offset += sign * static_cast<std::int64_t>(distance.low_word());
  return address;
}

Carried Machine::add(const Word& a, const Word& b, std::optional<Term> carry) {
  if (a.base != Base::kNone && !carry) return {moved(a, b, 1)};
  if (b.base != Base::kNone && !carry) return {moved(b, a, 1)};
  const Term sum = program.sum({{1, value(a)}, {1, value(b)}, {1, carry.value_or(program.constant(0))}});
  return {{program.low(sum, word_bits())}, program.high(sum, word_bits())};
}

Carried Machine::subtract(const Word& a, const Word& b, std::optional<Term> borrow) {
  if (a.base != Base::kNone && a != b && !borrow) return {moved(a, b, -1)};
  Term difference = program.sum({{-1, borrow.value_or(program.constant(0))}});
  if (a != b) difference = program.sum({{1, value(a)}, {-1, value(b)}, {1, difference}});
  return {{program.low(difference, word_bits())}, program.sum({{-1, program.high(difference, word_bits())}})};
}

Word Machine::bitwise(Op op, const Word& a, const Word& b) {
  if (a == b && op == Op::kXor) return constant(0);
  return {program.bitwise(op, wrapping(a), wrapping(b))};
}

Word Machine::select(Term bit, const Word& if_set, const Word& if_clear) {
  return {program.select(bit, wrapping(if_set), wrapping(if_clear))};
}

Word Machine::shift_right(const Word& a, int bits) {
  return {program.low(program.high(wrapping(a), bits), word_bits() - bits)};
}

std::optional<bool> Machine::is_zero(const Word& word) {
  const auto known = word.base == Base::kNone ? program.known(value(word)) : std::nullopt;
  return known ? std::optional(*known == 0) : std::nullopt;
}

// The greatest offset from the stack pointer at entry that the address may have.
std::int64_t Machine::highest(const Word& address) const {
  return address.offset + (address.base == Base::kAlignedStack ? *aligned_from_ : 0);
}

// A signal may overwrite whatever lies below the stack pointer.
void Machine::set_stack_pointer(const Word& pointer) {
  if ((pointer.base != Base::kStack && pointer.base != Base::kAlignedStack) || highest(pointer) > 0)
    throw Unproved("the stack pointer leaves the stack");
  stack_pointer_ = pointer;
  frame_.erase(frame_.begin(), frame_.lower_bound(highest(pointer)));
  aligned_frame_.erase(aligned_frame_.begin(), pointer.base == Base::kStack
                                                   ? aligned_frame_.end()
                                                   : aligned_frame_.lower_bound(pointer.offset));
}

void Machine::align_stack_pointer() {
  Word pointer = stack_pointer_;
  if (pointer.base == Base::kStack) {
    if (aligned_from_.value_or(pointer.offset) != pointer.offset)
      throw Unproved("the stack is aligned in two ways");
    aligned_from_ = pointer.offset;
    pointer = {.base = Base::kAlignedStack};
  }
  pointer.offset &= -64;
  set_stack_pointer(pointer);
}

Machine::Cells& Machine::frame_cells(const Word& address, int bytes) {
  const bool is_aligned = address.base == Base::kAlignedStack;
  const bool is_below = is_aligned
                            ? stack_pointer_.base != address.base || address.offset < stack_pointer_.offset
                            : address.offset < highest(stack_pointer_);
  if (is_below || highest(address) + bytes > 0) throw Unproved("it touches the stack outside its frame");
  return is_aligned ? aligned_frame_ : frame_;
}

std::pair<int, int> Machine::limb_at(const Word& address, int bytes) const {
  if (address.base != Base::kParameter || bytes != word_bits() / 8 * lanes() || address.offset % bytes != 0 ||
      !std::in_range<int>(address.offset)) {
    throw Unproved("it touches memory that is no limb of an operand");
  }
  return {address.parameter, static_cast<int>(address.offset / bytes)};
}

Word Machine::load_constant(const Word& address, int bytes) {
  const int size = word_bits() / 8;
  if (address.offset < 0 || address.offset + bytes > std::ssize(listing_.data))
    throw Unproved("it reads beyond the constants");
  const auto first = listing_.data.begin() + address.offset;
  if (!std::equal(first + size, first + bytes, first)) throw Unproved("the lanes of a constant differ");
  return constant(Integer::from_limbs(std::vector<std::uint64_t>(first, first + size), 8));
}

// No input is read where a result has been written, so it makes no difference whether the two are one object.
Word Machine::load(const Word& address, int bytes) {
  if (address.base == Base::kConstants) return load_constant(address, bytes);
  if (address.base == Base::kStack || address.base == Base::kAlignedStack) {
    const Cells& cells = frame_cells(address, bytes);
    const auto cell = cells.find(address.offset);
    if (cell == cells.end() || cell->second.bytes != bytes)
      throw Unproved("it reads a word that it has not written");
    return cell->second.word;
  }
  const auto limb = limbs_.find(limb_at(address, bytes));
  if (limb == limbs_.end()) throw Unproved("it reads outside its inputs");
  const auto is_another = [&](const auto& place) { return place.second != address.parameter; };
  const auto first = written_.lower_bound({limb->first.second, 0}),
             last = written_.lower_bound({limb->first.second + 1, 0});
  const bool is_input = std::ranges::count(contract_.inputs, address.parameter, &Operand::parameter) != 0;
  if (contract_.may_overlap && is_input && std::any_of(first, last, is_another))
    throw Unproved("it reads an input that a result may have overwritten");
  return limb->second;
}

void Machine::store(const Word& address, int bytes, const Word& word) {
  if (address.base == Base::kStack || address.base == Base::kAlignedStack) {
    Cells& cells = frame_cells(address, bytes);
    forget(cells, address.offset, address.offset + bytes);
    if (address.base == Base::kAlignedStack) forget(frame_, highest(address) - 63, highest(address) + bytes);
    if (address.base == Base::kStack && aligned_from_)
      forget(aligned_frame_, address.offset - *aligned_from_, address.offset - *aligned_from_ + 63 + bytes);
    cells[address.offset] = {bytes, word};
    return;
  }
  const std::pair<int, int> limb = limb_at(address, bytes);
  const auto holds = [&](const Result& result) {
    const Operand& operand = result.operand;
    return operand.parameter == limb.first && limb.second >= operand.offset &&
           limb.second < operand.offset + operand.size;
  };
  if (std::ranges::none_of(contract_.results, holds)) throw Unproved("it writes outside its results");
  limbs_[limb] = word;
  written_.emplace(limb.second, limb.first);
}

void Machine::jump(const Word& target) {
  if (target.base != Base::kCode) throw Unproved("it jumps to no known place");
  next_ = target.offset;
}

void Machine::run(const std::function<void(const Instruction&)>& carry_out) {
  jump(place_of(contract_.symbol));
  for (int count = 0; next_ != kCaller.offset; ++count) {
    const Instruction& instruction = listing_.code[next_++];
    try {
      if (instruction.name.empty() || count == kMostInstructions)
        throw Unproved("the kernel does not return");
      carry_out(instruction);
    } catch (const Unproved& failure) {
      throw Unproved(fmt::format("line {}: {}", instruction.line, failure.what()));
    }
  }
  if (stack_pointer_ != kStackAtEntry) throw Unproved("the stack pointer is not restored");
}

std::vector<Term> Machine::limbs_of(const Operand& result) {
  std::vector<Term> limbs;
  for (int i = 0; i < result.size; ++i) {
    const auto limb = limbs_.find({result.parameter, result.offset + i});
    if (limb == limbs_.end()) throw Unproved(fmt::format("limb {} of {} is not written", i, result.name));
    limbs.push_back(value(limb->second));
  }
  return limbs;
}

}  // namespace zeroword::proof
