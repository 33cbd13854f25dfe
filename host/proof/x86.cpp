// x86-64 in Intel's syntax, with the System V ABI. A vector instruction does the same in every lane.
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "host/proof/machine.hpp"

namespace zeroword::proof {
namespace {

constexpr std::array<std::string_view, 16> kX86Words{"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                                     "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
constexpr std::array<std::string_view, 16> kX86Halves{"eax",  "ecx",  "edx",  "ebx", "esp",  "ebp",
                                                      "esi",  "edi",  "r8d",  "r9d", "r10d", "r11d",
                                                      "r12d", "r13d", "r14d", "r15d"};
constexpr int kRdx = 2, kRsp = 4, kRbp = 5;

// 16 where the name is none of them.
int number_among(const std::array<std::string_view, 16>& names, std::string_view name) {
  return static_cast<int>(std::ranges::find(names, name) - names.begin());
}

class X86 {
 public:
  explicit X86(Machine& machine) : m_(machine), program_(machine.program) {
    for (Word& word : registers_) word = m_.unknown();
    for (Word& word : vectors_) word = m_.unknown();
    // On Windows, the entry passes on only as many pointers as it is told, and saves vectors only if told.
    constexpr std::array kArguments{7, 6, 2, 1, 8, 9};
    for (int i = 0; i < std::min(m_.entry().pointers, 6); ++i)
      registers_[kArguments[i]] = {.base = Base::kParameter, .parameter = i};
    if (m_.entry().has_vectors != (m_.lanes() > 1))
      throw Unproved("the entry is not the one for the target's registers");
  }

  void run() {
    const std::array<Word, 16> before = registers_;
    m_.run([this](const Instruction& instruction) {
      const auto& [line, name, operands] = instruction;
      if (!is_on_target(name, operands))
        throw Unproved("a processor of this target may lack the instruction");
      if (!(name.starts_with('v') ? vector(name, operands)
                                  : control(name, operands) || scalar(name, operands)))
        throw Unproved("the checker does not know this instruction");
    });
    for (const int saved : {3, 5, 12, 13, 14, 15}) {
      if (registers_[saved] != before[saved])
        throw Unproved(std::string(kX86Words[saved]) + " is not restored");
    }
  }

 private:
  using Operands = const std::vector<std::string>&;

  // x64 has BMI2 and ADX, avx2 has no EVEX encoding, and only avx512ifma has IFMA.
  bool is_on_target(std::string_view name, Operands operands) const {
    const std::string_view target = m_.target();
    if (name == "mulx" || name == "adcx" || name == "adox") return target == "x64";
    if (name.starts_with("vpmadd52")) return target == "avx512ifma";
    const bool shifts_memory =
        (name == "vpsllq" || name == "vpsrlq") && operands.size() > 1 && operands[1].starts_with('[');
    if (shifts_memory || name == "vmovdqu64" || name == "vpandq" || name == "vpxorq")
      return target.starts_with("avx512");
    return !name.starts_with('v') || target != "x64";
  }

  Word address(std::string_view operand) {
    if (!operand.starts_with('[') || !operand.ends_with(']')) throw Unproved("an address was expected");
    const std::vector<std::string> parts =
        absl::StrSplit(std::string(operand.substr(1, operand.size() - 2)), '+');
    const bool is_label = parts[0] == "rip" && parts.size() > 1;
    // An assembler reads [[rsp]] as [rsp].
    if (!is_label && number_among(kX86Words, parts[0]) == 16)
      throw Unproved("an address starts with a register");
    Word place = is_label ? m_.label(parts[1]) : read(parts[0]);
    for (std::size_t i = is_label ? 2 : 1; i < parts.size(); ++i)
      place = m_.add(place, m_.constant(word_literal(parts[i], 64))).word;
    return place;
  }

  Word read(std::string_view operand) {
    if (operand.starts_with('[')) return m_.load(address(operand), 8);
    const int number = number_among(kX86Words, operand);
    if (number < 16) return number == kRsp ? m_.stack_pointer() : registers_[number];
    return m_.constant(word_literal(operand, 64));
  }

  void write(std::string_view operand, const Word& word) {
    if (operand.starts_with('[')) return m_.store(address(operand), 8, word);
    const int number = number_among(kX86Words, operand);
    if (number == 16) throw Unproved("a register of 64 bits was expected");
    if (number == kRsp) return m_.set_stack_pointer(word);
    registers_[number] = word;
  }

  void push(const Word& word) {
    m_.set_stack_pointer(m_.subtract(m_.stack_pointer(), m_.constant(8)).word);
    m_.store(m_.stack_pointer(), 8, word);
  }

  Word pop() {
    const Word word = m_.load(m_.stack_pointer(), 8);
    m_.set_stack_pointer(m_.add(m_.stack_pointer(), m_.constant(8)).word);
    return word;
  }

  bool control(std::string_view name, Operands operands) {
    const std::size_t count = operands.size();
    if (name == "ret" && count == 0) {
      m_.jump(m_.stack_pointer() == Machine::kStackAtEntry ? Machine::kCaller : pop());
    } else if (name == "leave" && count == 0) {
      m_.set_stack_pointer(registers_[kRbp]);
      registers_[kRbp] = pop();
    } else if (name == "push" && count == 1) {
      push(read(operands[0]));
    } else if (name == "pop" && count == 1) {
      write(operands[0], pop());
    } else if (name == "call" && count == 1) {
      push(m_.next_instruction());
      m_.jump(m_.label(operands[0]));
    } else if (name == "jne" && count == 1) {
      if (!is_zero_) throw Unproved("a branch may depend on an input");
      if (!*is_zero_) m_.jump(m_.label(operands[0]));
    } else {
      return false;
    }
    return true;
  }

  void set_flags(std::optional<Term> carry, std::optional<Term> overflow, std::optional<bool> is_zero = {}) {
    carry_ = carry;
    overflow_ = overflow;
    is_zero_ = is_zero;
  }

  // What the generator does with registers of 32 bits: it loads constants, and clears.
  bool on_halves(std::string_view name, Operands operands) {
    const std::string_view whole = kX86Words[number_among(kX86Halves, operands[0])];
    if (name == "mov") {
      write(whole, m_.constant(word_literal(operands[1], 32)));
      return true;
    }
    if ((name != "xor" && name != "test") || operands[0] != operands[1]) return false;
    if (name == "xor") write(whole, m_.constant(0));
    set_flags(program_.constant(0), program_.constant(0));
    return true;
  }

  bool with_three_operands(std::string_view name, Operands operands) {
    if (name == "mulx") {
      const Term product = program_.product(m_.value(registers_[kRdx]), m_.value(read(operands[2])));
      write(operands[1], {program_.low(product, 64)});
      write(operands[0], {program_.high(product, 64)});
      return true;
    }
    const Word source = read(operands[1]);
    if (name == "imul") {
      write(operands[0], {program_.product(m_.value(source), program_.constant(literal(operands[2])))});
    } else if (name == "shld" || name == "shrd") {
      const int shift = small_number(operands[2], 1, 63), up = name == "shld" ? shift : 64 - shift;
      const Word target = read(operands[0]);
      const Word upper = name == "shld" ? target : source, lower = name == "shld" ? source : target;
      write(operands[0], {program_.add(program_.low(program_.shift_left(m_.value(upper), up), 64),
                                       program_.high(m_.value(lower), 64 - up))});
    } else {
      return false;
    }
    set_flags({}, {});
    return true;
  }

  bool scalar(std::string_view name, Operands operands) {
    if (operands.size() == 3) return with_three_operands(name, operands);
    if (operands.size() != 2) return false;
    const std::string& target = operands[0];
    if (number_among(kX86Halves, target) < 16) return on_halves(name, operands);
    const Word b = read(operands[1]);
    if (name == "mov") return write(target, b), true;
    if (name == "and" && target == "rsp" && operands[1] == "-64") {
      m_.align_stack_pointer();
      return set_flags({}, {}), true;
    }
    const Word a = read(target);
    const Term zero = program_.constant(0);
    if (name == "adcx" || name == "adox") {
      std::optional<Term>& flag = name == "adcx" ? carry_ : overflow_;
      const Carried sum = m_.add(a, b, Machine::flag(flag));
      flag = sum.flag;
      write(target, sum.word);
    } else if (name == "add" || name == "adc" || name == "sub" || name == "sbb" || name == "cmp") {
      const auto in = name == "adc" || name == "sbb" ? std::optional(Machine::flag(carry_)) : std::nullopt;
      const Carried result = name.starts_with('a') ? m_.add(a, b, in) : m_.subtract(a, b, in);
      set_flags(result.flag, {}, m_.is_zero(result.word));
      if (name != "cmp") write(target, result.word);
    } else if (name == "cmovc" || name == "cmovnc") {
      write(target, name == "cmovc" ? m_.select(Machine::flag(carry_), b, a)
                                    : m_.select(Machine::flag(carry_), a, b));
    } else if (name == "test") {
      set_flags(zero, zero);
    } else if (name == "and" || name == "or" || name == "xor") {
      const Op op = name == "and" ? Op::kAnd : name == "or" ? Op::kOr : Op::kXor;
      write(target, a == b ? m_.bitwise(op, a, b) : m_.bitwise(op, {m_.value(a)}, {m_.value(b)}));
      set_flags(zero, zero);
    } else if (name == "shl" || name == "shr") {
      const int bits = small_number(operands[1], 1, 63);
      write(target,
            {name == "shl" ? program_.shift_left(m_.value(a), bits) : program_.high(m_.value(a), bits)});
      set_flags({}, {});
    } else if (name == "imul") {
      write(target, {program_.product(m_.value(a), m_.value(b))});
      set_flags({}, {});
    } else {
      return false;
    }
    return true;
  }

  Word& vector_register(std::string_view operand) {
    if ((m_.lanes() != 4 && m_.lanes() != 8) || !operand.starts_with(m_.lanes() == 4 ? "ymm" : "zmm"))
      throw Unproved("a register of the target's lanes was expected");
    return vectors_[small_number(operand.substr(3), 0, m_.lanes() == 4 ? 15 : 31)];
  }

  Word read_vector(std::string_view operand) {
    return operand.starts_with('[') ? m_.load(address(operand), 8 * m_.lanes()) : vector_register(operand);
  }

  bool vector(std::string_view name, Operands operands) {
    if (name == "vzeroupper" && operands.empty()) {
      for (Word& word : vectors_) word = m_.unknown();
      return true;
    }
    if ((name == "vmovdqu" || name == "vmovdqu64") && operands.size() == 2) {
      if (!operands[0].starts_with('[')) return vector_register(operands[0]) = read_vector(operands[1]), true;
      return m_.store(address(operands[0]), 8 * m_.lanes(), vector_register(operands[1])), true;
    }
    if (operands.size() != 3) return false;
    Word& target = vector_register(operands[0]);
    const Word a = read_vector(operands[1]);
    if (name == "vpsllq")
      return target = {program_.shift_left(m_.wrapping(a), small_number(operands[2], 0, 63))}, true;
    if (name == "vpsrlq") return target = m_.shift_right(a, small_number(operands[2], 0, 63)), true;
    const Word b = read_vector(operands[2]);
    const Term x = m_.wrapping(a), y = m_.wrapping(b);
    const auto product = [&](int bits) {
      return program_.product(program_.low(x, bits), program_.low(y, bits));
    };
    if (name == "vpaddq") {
      target = {program_.add(x, y)};
    } else if (name == "vpsubq") {
      target = {program_.subtract(x, y)};
    } else if (name == "vpand" || name == "vpandq") {
      target = m_.bitwise(Op::kAnd, a, b);
    } else if (name == "vpxor" || name == "vpxorq") {
      target = m_.bitwise(Op::kXor, a, b);
    } else if (name == "vpmuludq") {
      target = {product(32)};
    } else if (name == "vpmadd52luq") {
      target = {program_.add(m_.wrapping(target), program_.low(product(52), 52))};
    } else if (name == "vpmadd52huq") {
      target = {program_.add(m_.wrapping(target), program_.high(product(52), 52))};
    } else {
      return false;
    }
    return true;
  }

  Machine& m_;
  Program& program_;
  std::array<Word, 16> registers_;
  std::array<Word, 32> vectors_;
  std::optional<Term> carry_, overflow_;
  std::optional<bool> is_zero_;
};

}  // namespace

void run_x86(Machine& machine) { X86(machine).run(); }

}  // namespace zeroword::proof
