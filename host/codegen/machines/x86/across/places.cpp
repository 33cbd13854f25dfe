#include "host/codegen/machines/x86/across/places.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/codegen/limbs/layout.hpp"

namespace zeroword::codegen::across {
namespace {

RegisterFile avx_file(const Function& function, Kind kind) {
  if (kind == Kind::kMask) return {.size = 8, .order = {1, 2, 3, 4, 5, 6}};
  if (kind == Kind::kVector) {
    const int size = function.across->unit == Unit::kAvx2 ? 16 : 32;
    RegisterFile file{.size = size, .order = std::vector<int>(size)};
    std::iota(file.order.begin(), file.order.end(), 0);
    return file;
  }
  RegisterFile file{.size = 16, .order = {kRax, kR10, kR11}};
  const std::vector<int> arguments = argument_registers();
  for (std::size_t i = function.parameters.size(); i < arguments.size(); ++i)
    file.order.push_back(arguments[i]);
  return file;
}

}  // namespace

void AvxListing::print(std::string_view mnemonic, std::initializer_list<std::string_view> operands) {
  static const std::map<std::string_view, std::string_view> in_avx2{
      {"vmovdqu64", "vmovdqu"}, {"vpandq", "vpand"}, {"vporq", "vpor"}, {"vpxorq", "vpxor"}};
  const bool differs = code_.unit == Unit::kAvx2 && in_avx2.contains(mnemonic);
  X86Listing::print(differs ? in_avx2.at(mnemonic) : mnemonic, operands);
}

std::string AvxListing::vector_constant(const Lanes& lanes) {
  return fmt::format("[rip+.L{}_vectors+{}]", name_,
                     64 * vectors_.emplace(lanes, vectors_.size()).first->second);
}

std::string AvxListing::word_constant(std::uint64_t word) {
  return fmt::format("[rip+.L{}_words+{}]", name_, 8 * words_.emplace(word, words_.size()).first->second);
}

std::string AvxListing::tables() const {
  std::vector<std::string> vectors(vectors_.size());
  std::vector<std::string> words(words_.size());
  for (const auto& [lanes, index] : vectors_)
    vectors[index] = fmt::format("  .quad {:#x}\n", fmt::join(lanes, ", "));
  for (const auto& [word, index] : words_) words[index] = fmt::format("  .quad {:#x}\n", word);
  return fmt::format(".p2align 6\n.L{0}_vectors:\n{1}.L{0}_words:\n{2}", name_, fmt::join(vectors, ""),
                     fmt::join(words, ""));
}

void AvxListing::set_spare_mask(std::uint64_t bits) {
  if (spare_mask_ != bits) print("kmovq", {"k7", "qword ptr " + word_constant(bits)});
  spare_mask_ = bits;
}

std::string AvxListing::address_of(const Step& step) {
  return fmt::format("[{}+{}]", general_register(argument_registers().at(step.parameter)),
                     8 * step.immediate);
}

// A masked store is not forwarded to the next kernel's load, so whole registers are used where they fit.
void AvxListing::transfer(const Step& step, int vector) {
  if (step.op == Op::kStore && step.words == 4 &&
      code_.lanes == kLanes)  // which needs no more than AVX-512F this way
    return print("vextracti64x4", {address_of(step), fmt::format("zmm{}", vector), "0"});
  const std::string mnemonic = step.words == 1 ? "vmovq" : "vmovdqu64";
  const std::string name = fmt::format("{}mm{}", step.words <= 2 ? 'x' : step.words <= 4 ? 'y' : 'z', vector);
  const std::string memory = (step.words == 1 ? "qword ptr " : "") + address_of(step);
  const bool is_masked = (step.words & (step.words - 1)) != 0;
  if (is_masked) set_spare_mask(low_mask(step.words));
  if (step.op == Op::kStore) return print(mnemonic, {memory + (is_masked ? "{k7}" : ""), name});
  print(mnemonic, {name + (is_masked ? "{k7}{z}" : ""), memory});
}

AvxRegisters::AvxRegisters(const Function& function, Kind kind, AvxListing& listing)
    : code_(*function.across),
      kind_(kind),
      listing_(listing),
      uses_(uses_of(function, kind)),
      allocator_(uses_, avx_file(function, kind), *this) {}

std::string AvxRegisters::name(int number) const {
  if (kind_ == Kind::kScalar) return general_register(number);
  return fmt::format("{}{}", kind_ == Kind::kMask ? "k" : code_.lanes == kLanes ? "zmm" : "ymm", number);
}

// Vectors lie above the aligned stack pointer. Scalars and masks take turns below the frame pointer.
std::string AvxRegisters::operand(const Place& place) const {
  if (place.is_register()) return name(place.number);
  if (kind_ == Kind::kVector) return fmt::format("[rsp+{}]", 8 * place.index * code_.lanes);
  return kind_ == Kind::kMask ? fmt::format("word ptr [rbp-{}]", 16 * place.index + 16)
                              : fmt::format("qword ptr [rbp-{}]", 16 * place.index + 8);
}

std::string AvxRegisters::read_anywhere(int value) {
  const Place place = allocator_.place(Value{value});
  if (place.kind != Place::Kind::kConstant) return operand(place);
  const Step& step = code_.steps[value];
  if (kind_ == Kind::kScalar) return "qword ptr " + listing_.word_constant(step.lanes[0]);
  // With the 16 registers of AVX2, one that is free now is soon needed.
  if (code_.unit != Unit::kAvx2 && !allocator_.dies(Value{value}) && allocator_.unused()) return read(value);
  if (step.op == Op::kConstant) return listing_.vector_constant(step.lanes);
  if (step.words == code_.lanes) return AvxListing::address_of(step);
  if (step.op == Op::kLoad || step.words != 1 || code_.lanes != kLanes) return read(value);
  return "qword ptr " + AvxListing::address_of(step) + "{1to8}";
}

std::string AvxRegisters::bind(int value, int number) {
  allocator_.define(Value{value}, number);
  return name(number);
}

void AvxRegisters::move(const Place& to, const Place& from) {
  if (from.kind == Place::Kind::kConstant) return repeat_source(to.number, code_.steps[from.index]);
  const char* mnemonic = kind_ == Kind::kVector ? "vmovdqu64" : kind_ == Kind::kMask ? "kmovw" : "mov";
  listing_.print(mnemonic, {operand(to), operand(from)});
}

void AvxRegisters::repeat_source(int number, const Step& step) {
  const std::string to = name(number);
  if (kind_ == Kind::kMask) {
    listing_.print("kmovw", {to, "word ptr " + listing_.word_constant(step.lanes[0])});
  } else if (kind_ == Kind::kScalar) {
    listing_.print("mov", {to, fmt::format("{:#x}", step.lanes[0])});
  } else if (step.op == Op::kLoad) {
    listing_.transfer(step, number);
  } else if (step.op == Op::kLoadRepeated) {
    const char* mnemonic = step.words == 1   ? "vpbroadcastq"
                           : step.words == 2 ? "vbroadcasti64x2"
                                             : "vbroadcasti64x4";
    listing_.print(mnemonic, {to, AvxListing::address_of(step)});
  } else if (step.lanes == Lanes{}) {
    listing_.print("vpxorq", {to, to, to});
  } else {
    listing_.print("vmovdqu64", {to, listing_.vector_constant(step.lanes)});
  }
}

}  // namespace zeroword::codegen::across
