#include "tests/host/kernels/vector_machine.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <sstream>
#include <stdexcept>

namespace zeroword::kernels {
namespace {

using Lane = std::uint64_t;

unsigned __int128 product_52(Lane a, Lane b) {
  return static_cast<unsigned __int128>(a << 12 >> 12) * (b << 12 >> 12);
}

auto lane_operation(const std::string& mnemonic) {
  static const std::map<std::string, Lane (*)(Lane, Lane, Lane)> operations = {
      {"vmovdqu", [](Lane, Lane a, Lane) { return a; }},
      {"vmovdqu64", [](Lane, Lane a, Lane) { return a; }},
      {"vpaddq", [](Lane, Lane a, Lane b) { return a + b; }},
      {"vpsubq", [](Lane, Lane a, Lane b) { return a - b; }},
      {"vpand", [](Lane, Lane a, Lane b) { return a & b; }},
      {"vpandq", [](Lane, Lane a, Lane b) { return a & b; }},
      {"vpxor", [](Lane, Lane a, Lane b) { return a ^ b; }},
      {"vpxorq", [](Lane, Lane a, Lane b) { return a ^ b; }},
      {"vpsllq", [](Lane, Lane a, Lane b) { return a << b; }},
      {"vpsrlq", [](Lane, Lane a, Lane b) { return a >> b; }},
      {"vpmuludq", [](Lane, Lane a, Lane b) { return (a << 32 >> 32) * (b << 32 >> 32); }},
      {"vpmadd52luq", [](Lane sum, Lane a, Lane b) { return sum + (Lane(product_52(a, b)) << 12 >> 12); }},
      {"vpmadd52huq", [](Lane sum, Lane a, Lane b) { return sum + Lane(product_52(a, b) >> 52); }},
  };
  return operations.at(mnemonic);
}

constexpr Lane kGarbage = 0xdeadbeefdeadbeef;
// The first four carry the arguments.
constexpr std::array<std::string_view, 8> kGeneralNames = {"rdi", "rsi", "rdx", "rcx",
                                                           "rax", "rbx", "rbp", "rsp"};
constexpr std::size_t kCounter = 5, kFrame = 6, kStack = 7;

std::size_t general_number(std::string_view name) {
  return std::ranges::find(kGeneralNames, name) - kGeneralNames.begin();
}

}  // namespace

VectorMachine::VectorMachine(const std::string& source, int lanes) : lanes_(lanes) {
  std::istringstream text(source);
  std::string label;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with(".globl ")) entry_ = line.substr(7);
    if (line.starts_with("/*") || line.starts_with(" *") || line == "  vzeroupper") continue;
    // Room for the frame, its alignment, the saved rbp and a return address.
    if (line.starts_with("  sub rsp, ")) stack_words_ += std::stoul(line.substr(11)) / 8 + 10;
    std::replace(line.begin(), line.end(), ',', ' ');
    std::istringstream words(line);
    std::string mnemonic;
    words >> mnemonic;
    if (mnemonic.ends_with(':')) {
      label = mnemonic.substr(0, mnemonic.size() - 1);
      labels_[label] = lines_.size();
    } else if (mnemonic == ".quad") {
      for (std::string word; words >> word;) constants_[label].push_back(std::stoull(word, nullptr, 16));
    } else if (line.starts_with("  ")) {
      lines_.push_back({mnemonic, mnemonic.starts_with('v') ? lane_operation(mnemonic) : nullptr});
      for (std::string word; words >> word;) lines_.back().operands.push_back(parse_operand(word));
    }
  }
}

VectorMachine::Operand VectorMachine::parse_operand(const std::string& text) const {
  if (text.starts_with(lanes_ == 8 ? "zmm" : "ymm")) return {Kind::kVector, std::stoul(text.substr(3))};
  if (general_number(text) < kGeneralNames.size()) return {Kind::kGeneral, general_number(text)};
  if (text.find_first_not_of("-0123456789") == std::string::npos)
    return {Kind::kImmediate, 0, Lane(std::stoll(text))};
  if (!text.starts_with('[')) return {Kind::kLabel, 0, 0, text};
  const std::size_t plus = text.rfind('+');
  const Lane displacement = std::stoul(text.substr(plus + 1));
  if (text.starts_with("[rip+")) return {Kind::kConstant, 0, displacement, text.substr(5, plus - 5)};
  return {Kind::kMemory, general_number(text.substr(1, 3)), displacement};
}

class VectorMachine::Execution {
 public:
  Execution(const VectorMachine& machine, std::span<std::uint64_t* const> arguments)
      : machine_(machine),
        vectors_(machine.lanes_ == 8 ? 32 * 8 : 16 * 4, kGarbage),
        stack_(machine.stack_words_, kGarbage),
        constants_(machine.constants_),
        next_(machine.labels_.at(machine.entry_)) {
    general_.fill(kGarbage);
    for (std::size_t i = 0; i < arguments.size(); ++i) general_.at(i) = std::bit_cast<Lane>(arguments[i]);
    general_[kStack] = stack_end();
    push(kReturned);
  }

  void run() {
    while (next_ != kReturned) {
      const Line& line = machine_.lines_.at(next_++);
      if (line.operation == nullptr) run_general(line.mnemonic, line.operands);
      for (int lane = 0; line.operation != nullptr && lane < machine_.lanes_; ++lane) {
        Lane& destination = at(line.operands[0], lane);
        destination = line.operation(destination, at(line.operands[1], lane), at(line.operands.back(), lane));
      }
    }
    if (general_[kCounter] != kGarbage || general_[kFrame] != kGarbage || general_[kStack] != stack_end()) {
      throw std::runtime_error("a register of the caller has changed");
    }
  }

 private:
  static constexpr Lane kReturned = ~0ULL;

  Lane stack_end() const { return std::bit_cast<Lane>(stack_.data() + stack_.size()); }
  Lane& top() { return at({Kind::kMemory, kStack}); }

  void push(Lane value) {
    general_[kStack] -= 8;
    top() = value;
  }

  Lane pop() {
    const Lane value = top();
    general_[kStack] += 8;
    return value;
  }

  Lane& at(const Operand& operand, std::size_t lane = 0) {
    if (operand.kind == Kind::kVector) return vectors_.at(operand.number * machine_.lanes_ + lane);
    if (operand.kind == Kind::kGeneral) return general_.at(operand.number);
    if (operand.kind == Kind::kConstant) return constants_.at(operand.label).at(operand.value / 8 + lane);
    if (operand.kind != Kind::kMemory) return immediate_ = operand.value;
    const Lane base = general_.at(operand.number), address = base + operand.value + 8 * lane;
    if (base < general_[kStack] || base > stack_end()) return *std::bit_cast<Lane*>(address);
    return stack_.at((address - std::bit_cast<Lane>(stack_.data())) / 8);
  }

  void run_general(const std::string& mnemonic, const std::vector<Operand>& operands) {
    if (mnemonic == "mov") {
      at(operands[0]) = at(operands[1]);
    } else if (mnemonic == "add") {
      at(operands[0]) += at(operands[1]);
    } else if (mnemonic == "sub") {
      at(operands[0]) -= at(operands[1]);
    } else if (mnemonic == "and") {
      at(operands[0]) &= at(operands[1]);
    } else if (mnemonic == "imul") {
      at(operands[0]) = at(operands[1]) * at(operands[2]);
    } else if (mnemonic == "cmp") {
      is_equal_ = at(operands[0]) == at(operands[1]);
    } else if (mnemonic == "jne") {
      if (!is_equal_) next_ = machine_.labels_.at(operands[0].label);
    } else if (mnemonic == "push") {
      push(at(operands[0]));
    } else if (mnemonic == "leave") {
      general_[kStack] = general_[kFrame];
      general_[kFrame] = pop();
    } else if (mnemonic == "call") {
      push(next_);
      next_ = machine_.labels_.at(operands[0].label);
    } else if (mnemonic == "ret") {
      next_ = pop();
    } else {
      throw std::runtime_error("unknown instruction " + mnemonic);
    }
  }

  const VectorMachine& machine_;
  std::array<Lane, kGeneralNames.size()> general_{};
  std::vector<Lane> vectors_, stack_;
  std::map<std::string, std::vector<Lane>> constants_;
  Lane immediate_ = 0;
  Lane next_;
  bool is_equal_ = false;
};

void VectorMachine::run(std::span<std::uint64_t* const> arguments) const {
  Execution(*this, arguments).run();
}

}  // namespace zeroword::kernels
