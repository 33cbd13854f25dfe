// AArch64 and ARMv7 with the AAPCS. They share their arithmetic, in which the carry flag is set by no borrow.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <array>

#include "host/proof/machine.hpp"

namespace zeroword::proof {
namespace {

using Texts = std::vector<std::string>;

Texts list_within(std::string_view text, char open, char close) {
  if (!text.starts_with(open) || !text.ends_with(close))
    throw Unproved(fmt::format("{}…{} was expected", open, close));
  Texts parts = absl::StrSplit(std::string(text.substr(1, text.size() - 2)), ',');
  for (std::string& part : parts) absl::StripAsciiWhitespace(&part);
  return parts;
}

class Arm {
 public:
  explicit Arm(Machine& machine)
      : m_(machine), program_(machine.program), bits_(machine.word_bits()), link_(bits_ == 64 ? 30 : 14) {
    for (Word& word : registers_) word = m_.unknown();
    for (int i = 0; i < bits_ / 8; ++i) registers_[i] = {.base = Base::kParameter, .parameter = i};
    registers_[link_] = Machine::kCaller;
  }

  void run() {
    const std::array<Word, 31> before = registers_;
    m_.run([this](const Instruction& instruction) {
      const auto& [line, name, operands] = instruction;
      if (!(bits_ == 64 ? only_aarch64(name, operands) : only_armv7(name, operands)) &&
          !shared(name, operands))
        throw Unproved("the checker does not know this instruction");
    });
    for (int i = bits_ == 64 ? 19 : 4; i <= (bits_ == 64 ? 29 : 11); ++i) {
      if (registers_[i] != before[i])
        throw Unproved(fmt::format("{}{} is not restored", bits_ == 64 ? 'x' : 'r', i));
    }
  }

 private:
  int number_of(std::string_view name) const {
    if (name == "lr") return link_;
    if (!name.starts_with(bits_ == 64 ? 'x' : 'r')) throw Unproved("a register was expected");
    const int number = small_number(name.substr(1), 0, bits_ == 64 ? 30 : 12);
    // macOS may clear it at any moment, so to save it is not enough.
    if (number == 18) throw Unproved("x18 belongs to the platform");
    return number;
  }

  Word read(std::string_view operand) {
    if (operand == "sp") return m_.stack_pointer();
    if (operand == "xzr") return m_.constant(0);
    if (operand.starts_with('#')) return m_.constant(word_literal(operand.substr(1), bits_));
    return registers_[number_of(operand)];
  }

  void write(std::string_view operand, const Word& word) {
    if (operand == "sp") {
      if (word.offset % (bits_ == 64 ? 16 : 4) != 0) throw Unproved("the stack pointer is not aligned");
      return m_.set_stack_pointer(word);
    }
    if (operand != "xzr") registers_[number_of(operand)] = word;
  }

  Word shifted(const Word& word, std::string_view kind, std::string_view amount) {
    if (!amount.starts_with('#')) throw Unproved("a shift needs a constant");
    const int bits = small_number(amount.substr(1), 0, bits_ - 1);
    const Term value = m_.value(word);
    if (kind == "lsl") return {program_.shift_left(value, bits)};
    if (kind == "lsr") return {program_.high(value, bits)};
    if (kind != "asr") throw Unproved("the checker does not know this shift");
    const Term biased = program_.low(program_.add(value, program_.constant(power_of_two(bits_ - 1))), bits_);
    return {
        program_.subtract(program_.high(biased, bits), program_.constant(power_of_two(bits_ - 1 - bits)))};
  }

  // The third operand, with its shift.
  Word last_operand(const Texts& operands) {
    if (operands.size() == 3) return read(operands[2]);
    if (operands.size() != 4 || operands[3].size() < 4) throw Unproved("it has the wrong number of operands");
    return shifted(read(operands[2]), operands[3].substr(0, 3), operands[3].substr(4));
  }

  Term inverted(Term bit) { return program_.subtract(program_.constant(1), bit); }

  Term condition(std::string_view name) {
    if (name == "cs" || name == "hs") return Machine::flag(carry_);
    if (name == "cc" || name == "lo") return inverted(Machine::flag(carry_));
    throw Unproved("the checker does not know this condition");
  }

  Term product_of(const std::string& a, const std::string& b) {
    return program_.product(m_.value(read(a)), m_.value(read(b)));
  }

  // One register or two, at [base, #offset], which `!` keeps, or at [base] and then moved on.
  void transfer(bool is_load, int count, const Texts& operands) {
    const bool moves_after = std::ssize(operands) == count + 2;
    if (!moves_after && std::ssize(operands) != count + 1)
      throw Unproved("it has the wrong number of operands");
    const std::string& text = operands[count];
    const bool moves_before = text.ends_with('!');
    const Texts parts =
        list_within(std::string_view(text).substr(0, text.size() - (moves_before ? 1 : 0)), '[', ']');
    if (parts.size() > (moves_after ? 1 : 2) || ((moves_before || moves_after) && parts[0] != "sp") ||
        (moves_after && !operands[count + 1].starts_with('#')) ||
        (count == 2 && is_load && operands[0] == operands[1])) {
      throw Unproved("the checker does not know this addressing");
    }
    const Word first = parts.size() == 1 ? read(parts[0]) : m_.add(read(parts[0]), read(parts[1])).word;
    if (moves_before) write("sp", first);
    for (int i = 0; i < count; ++i) {
      const Word place = m_.add(first, m_.constant(i * bits_ / 8)).word;
      if (is_load) write(operands[i], m_.load(place, bits_ / 8));
      if (!is_load) m_.store(place, bits_ / 8, read(operands[i]));
    }
    if (moves_after) write("sp", m_.add(first, read(operands[count + 1])).word);
  }

  bool arithmetic(std::string_view name, const Texts& operands) {
    const bool sets_flags = name.size() == 4 && name.back() == 's';
    if (sets_flags) name.remove_suffix(1);
    const bool is_sum = name == "add" || name == "adc";
    if ((!is_sum && name != "sub" && name != "sbc") || operands.size() < 3) return false;
    std::optional<Term> in;
    if (name.ends_with('c')) in = condition(is_sum ? "cs" : "cc");
    // An assembler turns a negative immediate into the opposite instruction, whose carry may differ.
    if (operands[2].starts_with("#-")) throw Unproved("an immediate is negative");
    const Word a = read(operands[1]), b = last_operand(operands);
    const Carried result = is_sum ? m_.add(a, b, in) : m_.subtract(a, b, in);
    write(operands[0], result.word);
    if (!sets_flags) return true;
    carry_ = is_sum || !result.flag ? result.flag : inverted(*result.flag);
    is_zero_ = m_.is_zero(result.word);
    return true;
  }

  bool shared(std::string_view name, const Texts& operands) {
    const std::size_t count = operands.size();
    if (name == "ldr" || name == "str") {
      transfer(name == "ldr", 1, operands);
    } else if (name == "mov" && count == 2) {
      write(operands[0], read(operands[1]));
    } else if (name == "mvn" && count == 2) {
      write(operands[0],
            {program_.subtract(program_.constant(power_of_two(bits_) - 1), m_.value(read(operands[1])))});
    } else if (name == "cmp" && count == 2) {
      arithmetic("subs", {"xzr", operands[0], operands[1]});
    } else if ((name == "and" || name == "orr" || name == "eor") && count >= 3) {
      const Op op = name == "and" ? Op::kAnd : name == "orr" ? Op::kOr : Op::kXor;
      const Word a = read(operands[1]), b = last_operand(operands);
      write(operands[0], a == b ? m_.bitwise(op, a, b) : m_.bitwise(op, {m_.value(a)}, {m_.value(b)}));
    } else if ((name == "lsl" || name == "lsr" || name == "asr") && count == 3) {
      write(operands[0], shifted(read(operands[1]), name, operands[2]));
    } else if (name == "mul" && count == 3) {
      write(operands[0], {product_of(operands[1], operands[2])});
    } else if (name == (bits_ == 64 ? "madd" : "mla") && count == 4) {
      write(operands[0], m_.add(read(operands[3]), {product_of(operands[1], operands[2])}).word);
    } else if (name == "bl" && count == 1) {
      registers_[link_] = m_.next_instruction();
      m_.jump(m_.label(operands[0]));
    } else if (name == (bits_ == 64 ? "b.ne" : "bne") && count == 1) {
      if (!is_zero_) throw Unproved("a branch may depend on an input");
      if (!*is_zero_) m_.jump(m_.label(operands[0]));
    } else {
      return arithmetic(name, operands);
    }
    return true;
  }

  // A build may sign the return address, with sp as the modifier. What is right with that is right without.
  void sign_or_authenticate(bool signs) {
    Word& link = registers_[link_];
    const int depth = static_cast<int>(m_.stack_pointer().offset);
    if (link.base != (signs ? Base::kCode : Base::kSignedCode) || (!signs && link.parameter != depth))
      throw Unproved("x30 is not the return address as it was at the function's entry");
    link = {.base = signs ? Base::kSignedCode : Base::kCode,
            .parameter = signs ? depth : 0,
            .offset = link.offset};
  }

  bool only_aarch64(std::string_view name, const Texts& operands) {
    const std::size_t count = operands.size();
    if (name == "ret" && count == 0) {
      m_.jump(registers_[link_]);
    } else if (name == ".zw_enter" || name == ".zw_leave") {
      sign_or_authenticate(name == ".zw_enter");
    } else if (name == "ldp" || name == "stp") {
      transfer(name == "ldp", 2, operands);
    } else if (name == "umulh" && count == 3) {
      write(operands[0], {program_.high(product_of(operands[1], operands[2]), 64)});
    } else if (name == "msub" && count == 4) {
      write(operands[0], m_.subtract(read(operands[3]), {product_of(operands[1], operands[2])}).word);
    } else if (name == "extr" && count == 4 && operands[3].starts_with('#')) {
      const int bits = small_number(std::string_view(operands[3]).substr(1), 1, 63);
      write(operands[0],
            {program_.add(program_.low(program_.shift_left(m_.value(read(operands[1])), 64 - bits), 64),
                          program_.high(m_.value(read(operands[2])), bits))});
    } else if ((name == "csel" || name == "csinv" || name == "csinc") && count == 4) {
      Word other = read(operands[2]);
      if (name == "csinv")
        other = {program_.subtract(program_.constant(power_of_two(64) - 1), m_.value(other))};
      if (name == "csinc") other = m_.add(other, m_.constant(1)).word;
      write(operands[0], m_.select(condition(operands[3]), read(operands[1]), other));
    } else if (name == "adrp" && count == 2) {
      const Word place = m_.label(operands[1]);
      if (place.base != Base::kConstants) return false;
      write(operands[0], {.base = Base::kPage, .offset = place.offset});
    } else if (name == "add" && count == 3 && operands[2].starts_with(":lo12:")) {
      const Word place = m_.label(std::string_view(operands[2]).substr(6));
      if (place.base != Base::kConstants ||
          read(operands[1]) != Word{.base = Base::kPage, .offset = place.offset})
        throw Unproved("the page is not that of the label");
      write(operands[0], place);
    } else {
      return false;
    }
    return true;
  }

  // The lowest register takes the lowest address.
  void push_or_pop(bool is_push, const std::string& list) {
    const Texts names = list_within(list, '{', '}');
    const Word bytes = m_.constant(4 * std::ssize(names));
    if (is_push) write("sp", m_.subtract(m_.stack_pointer(), bytes).word);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (i > 0 && number_of(names[i]) <= number_of(names[i - 1]))
        throw Unproved("the registers are out of order");
      const Word place = m_.add(m_.stack_pointer(), m_.constant(4 * i)).word;
      Word& word = registers_[number_of(names[i])];
      if (is_push) m_.store(place, 4, word);
      if (!is_push) word = m_.load(place, 4);
    }
    if (!is_push) write("sp", m_.add(m_.stack_pointer(), bytes).word);
  }

  bool only_armv7(std::string_view name, const Texts& operands) {
    const std::size_t count = operands.size();
    if (name == "bx" && count == 1) {
      m_.jump(read(operands[0]));
    } else if ((name == "push" || name == "pop") && count == 1) {
      push_or_pop(name == "push", operands[0]);
    } else if ((name == "movw" || name == "movt") && count == 2 && operands[1].starts_with('#')) {
      const Word half = m_.constant(Integer(small_number(std::string_view(operands[1]).substr(1), 0, 0xffff))
                                    << (name == "movt" ? 16 : 0));
      write(operands[0], name == "movw"
                             ? half
                             : Word{program_.add(half.term, program_.low(m_.value(read(operands[0])), 16))});
    } else if ((name == "movcc" || name == "movcs") && count == 2) {
      write(operands[0], m_.select(condition(name.substr(3)), read(operands[1]), read(operands[0])));
    } else if ((name == "mvncc" || name == "mvncs") && count == 2) {
      const Word inverse{program_.subtract(program_.constant(0xffffffff), m_.value(read(operands[1])))};
      write(operands[0], m_.select(condition(name.substr(3)), inverse, read(operands[0])));
    } else if ((name == "umull" || name == "umlal" || name == "umaal") && count == 4 &&
               operands[0] != operands[1]) {
      Term total = product_of(operands[2], operands[3]);
      if (name != "umull") {
        total = program_.sum({{1, total},
                              {1, m_.value(read(operands[0]))},
                              {power_of_two(name == "umlal" ? 32 : 0), m_.value(read(operands[1]))}});
      }
      write(operands[0], {program_.low(total, 32)});
      write(operands[1], {program_.high(total, 32)});
    } else {
      // The next instruction repeats the condition, and the assembler holds it to that.
      return name == "it" && count == 1;
    }
    return true;
  }

  Machine& m_;
  Program& program_;
  int bits_, link_;
  std::array<Word, 31> registers_;
  std::optional<Term> carry_;
  std::optional<bool> is_zero_;
};

}  // namespace

void run_arm(Machine& machine) { Arm(machine).run(); }

}  // namespace zeroword::proof
