// AVX2 and AVX-512 assembler for vector code: the instructions for each step.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/base/errors.hpp"
#include "host/codegen/machines/across.hpp"
#include "host/codegen/machines/x86/across/places.hpp"

namespace zeroword::codegen::across {
namespace {

struct X86Spelling {
  std::string_view vector, mask, scalar;
  bool commutes = false;
};

const X86Spelling& x86_spelling(Op op) {
  static const std::map<Op, X86Spelling> table{{Op::kAdd, {"vpaddq", "", "add", true}},
                                               {Op::kSubtract, {"vpsubq", "", "sub"}},
                                               {Op::kAnd, {"vpandq", "", "and", true}},
                                               {Op::kOr, {"vporq", "korb", "or", true}},
                                               {Op::kXor, {"vpxorq", "", "xor", true}},
                                               {Op::kShiftLeft, {"vpsllq", "", "shl"}},
                                               {Op::kShiftRight, {"vpsrlq", "", "shr"}},
                                               {Op::kShiftLeftBy, {"vpsllvq"}},
                                               {Op::kShiftRightBy, {"vpsrlvq"}},
                                               {Op::kShiftHalvesRightBy, {"vpsrlvd"}},
                                               {Op::kPermuteHalves, {"vpermd"}},
                                               {Op::kMultiply32, {"vpmuludq", "", "", true}},
                                               {Op::kMultiplyAddLow52, {"vpmadd52luq", "", "", true}},
                                               {Op::kMultiplyAddHigh52, {"vpmadd52huq", "", "", true}},
                                               {Op::kMultiplyAddLow, {"vpmullq", "", "imul", true}},
                                               {Op::kEqual, {"vpcmpeqq", "", "", true}},
                                               {Op::kLess, {"vpcmpltuq"}},
                                               {Op::kTest, {"vptestmq", "", "", true}}};
  return table.at(op);
}

class AcrossAvxEmitter {
 public:
  explicit AcrossAvxEmitter(const Function& function)
      : code_(*function.across),
        steps_(code_.steps),
        listing_(function),
        vectors_(function, Kind::kVector, listing_),
        masks_(function, Kind::kMask, listing_),
        scalars_(function, Kind::kScalar, listing_) {}

  std::string emit() {
    for (position_ = 1; position_ < std::ssize(steps_); ++position_) {
      for (AvxRegisters* file : {&vectors_, &masks_, &scalars_}) file->allocator().advance(position_);
      const Step& step = steps_[position_];
      if (is_source(step)) continue;
      if (step.kind == Kind::kVector) emit_vector(step);
      if (step.kind == Kind::kMask) emit_mask(step);
      if (step.kind == Kind::kScalar) emit_scalar(step);
    }
    const int bytes = 8 * code_.lanes * vectors_.allocator().stack_slots() +
                      16 * std::max(masks_.allocator().stack_slots(), scalars_.allocator().stack_slots());
    listing_.print("vzeroupper", {});
    return listing_.finish_aligned({}, bytes) + listing_.tables();
  }

 private:
  // In the instruction's order. Only the second may be in memory.
  std::pair<int, int> ordered(const Step& step, AvxRegisters& file) {
    const auto [a, b, c] = step.inputs;
    const Allocator& registers = file.allocator();
    const auto reluctance = [&](int value) {
      if (!registers.in_register(Value{value})) return registers.next_use(Value{value});
      return registers.dies(Value{value}) ? -2 : -1;
    };
    return x86_spelling(step.op).commutes && reluctance(b) < reluctance(a) ? std::pair(b, a)
                                                                           : std::pair(a, b);
  }

  std::pair<std::string, std::string> vector_operands(const Step& step) {
    const auto [a, b] = ordered(step, vectors_);
    vectors_.allocator().place(Value{b});
    std::string first = vectors_.read(a);
    return {std::move(first), last_operand(step, b)};
  }

  // A mask chooses which lanes of a memory operand are read, so a secret one gets only registers.
  std::string last_operand(const Step& step, int value) {
    const bool is_public = step.mask == 0 || steps_[step.mask].op == Op::kConstant;
    return is_public ? vectors_.read_anywhere(value) : vectors_.read(value);
  }

  std::string masking(const Step& step) {
    if (step.mask == 0) return "";
    return "{" + masks_.read(step.mask) + (step.otherwise == 0 ? "}{z}" : "}");
  }

  // It comes after the operands have been read.
  std::string destination(const Step& step) {
    return (step.otherwise == 0 ? vectors_.define(position_) : vectors_.define(position_, step.otherwise)) +
           masking(step);
  }

  std::string temporary() { return vectors_.name(vectors_.allocator().temporary()); }
  static std::string low_part(const std::string& vector) { return "x" + vector.substr(1); }

  void emit_vector(const Step& step) {
    const int a = step.inputs[0];
    switch (step.op) {
      case Op::kStore:
        return listing_.transfer(step, vectors_.allocator().to_register(Value{a}));
      case Op::kShiftLeft:
      case Op::kShiftRight:
        return with_immediate(x86_spelling(step.op).vector, step, step.immediate);
      case Op::kCountOnes:
        return unary("vpopcntq", step, vectors_.read(a));
      case Op::kBroadcast:
        return unary("vpbroadcastq", step, scalars_.read(a));
      case Op::kCopy:
        return copy(step);
      case Op::kPermute:
        return permute(step);
      case Op::kPermuteBytes:
        return permute_bytes(step);
      default:
        return binary(step);
    }
  }

  void unary(std::string_view mnemonic, const Step& step, const std::string& operand) {
    listing_.print(mnemonic, {destination(step), operand});
  }

  void with_immediate(std::string_view mnemonic, const Step& step, std::uint64_t immediate) {
    const std::string operand = vectors_.read(step.inputs[0]);
    listing_.print(mnemonic, {destination(step), operand, std::to_string(immediate)});
  }

  void binary(const Step& step) {
    const auto [a, b] = vector_operands(step);
    const std::string_view mnemonic = x86_spelling(step.op).vector;
    const int sum = step.inputs[2];
    if (sum == 0) return listing_.print(mnemonic, {destination(step), a, b});
    if (step.op != Op::kMultiplyAddLow)
      return listing_.print(mnemonic, {vectors_.define(position_, sum) + masking(step), a, b});
    const std::string addend = vectors_.read(sum);
    const std::string product = temporary();
    listing_.print(mnemonic, {product, a, b});
    listing_.print("vpaddq", {destination(step), addend, product});
  }

  void copy(const Step& step) {
    if (step.otherwise == 0) return unary("vmovdqu64", step, vectors_.read(step.inputs[0]));
    const std::string if_clear = vectors_.read(step.otherwise);
    const std::string if_set = last_operand(step, step.inputs[0]);
    if (code_.unit == Unit::kAvx2) {
      std::uint64_t halves = 0;
      for (int lane = 0; lane < 4; ++lane) halves |= (steps_[step.mask].lanes[0] >> lane & 1) * 3 << 2 * lane;
      return listing_.print("vpblendd",
                            {vectors_.define(position_), if_clear, if_set, std::to_string(halves)});
    }
    listing_.print("vpblendmq", {vectors_.define(position_) + masking(step), if_clear, if_set});
  }

  void permute(const Step& step) {
    const Lanes& from = step.lanes;
    const int span = step.inputs[1] == 0 ? kLanes : 2 * kLanes;
    bool is_rotation = true;
    bool is_within_pairs = span == kLanes;
    for (std::uint64_t lane = 0; lane < kLanes; ++lane) {
      is_rotation = is_rotation && from[lane] == (from[0] + lane) % span;
      is_within_pairs = is_within_pairs && from[lane % 2] < 2 && from[lane] == lane / 2 * 2 + from[lane % 2];
    }
    // This one takes one cycle, and the others three.
    if (is_within_pairs) return with_immediate("vpshufd", step, 0x44 + 0x0a * from[0] + 0xa0 * from[1]);
    if (code_.lanes != kLanes) throw Error("four lanes move only within their pairs");
    std::string a = vectors_.read(step.inputs[0]);
    if (from == Lanes{}) return unary("vpbroadcastq", step, low_part(a));
    std::string b = span == kLanes ? a : vectors_.read(step.inputs[1]);
    if (is_rotation) {
      if (from[0] >= kLanes) std::swap(a, b);
      return listing_.print("valignq", {destination(step), b, a, std::to_string(from[0] % kLanes)});
    }
    const std::string result = indices_in_result(from);
    if (span == kLanes) return listing_.print("vpermq", {result + masking(step), result, a});
    listing_.print("vpermi2q", {result + masking(step), a, b});
  }

  std::string indices_in_result(const Lanes& indices) {
    std::string result = vectors_.bind(position_, vectors_.allocator().temporary());
    listing_.print("vmovdqu64", {result, listing_.vector_constant(indices)});
    return result;
  }

  void permute_bytes(const Step& step) {
    std::uint64_t kept = 0;
    for (int byte = 0; byte < 64; ++byte) kept |= (~step.lanes[byte / 8] >> (byte % 8 * 8 + 7) & 1) << byte;
    const std::string a = vectors_.read(step.inputs[0]);
    const std::string result = indices_in_result(step.lanes);
    if (kept != ~0ULL) listing_.set_spare_mask(kept);
    listing_.print("vpermb", {result + (kept != ~0ULL ? "{k7}{z}" : ""), result, a});
  }

  void emit_mask(const Step& step) {
    if (step.op == Op::kScalarToMask) {
      const int word = scalars_.allocator().to_register(Value{step.inputs[0]});
      return listing_.print("kmovb", {masks_.define(position_), general_register_32(word)});
    }
    if (x86_spelling(step.op).mask.empty()) {
      const auto [a, b] = vector_operands(step);
      return listing_.print(x86_spelling(step.op).vector, {masks_.define(position_), a, b});
    }
    const auto [a, b] = ordered(step, masks_);
    const std::string first = masks_.read(a);
    const std::string second = masks_.read(b);
    listing_.print(x86_spelling(step.op).mask, {masks_.define(position_), first, second});
  }

  void emit_scalar(const Step& step) {
    if (step.op == Op::kMaskToScalar) {
      const int word = scalars_.allocator().for_result();
      scalars_.bind(position_, word);
      return listing_.print("kmovb", {general_register_32(word), masks_.read(step.inputs[0])});
    }
    const auto [a, b] = ordered(step, scalars_);
    const std::string second = b == 0 ? std::to_string(step.immediate) : scalars_.read_anywhere(b);
    listing_.print(x86_spelling(step.op).scalar, {scalars_.define(position_, a), second});
  }

  const Code& code_;
  const std::vector<Step>& steps_;
  AvxListing listing_;
  AvxRegisters vectors_;
  AvxRegisters masks_;
  AvxRegisters scalars_;
  int position_ = 0;
};

}  // namespace

std::string emit_avx(const Function& function) { return AcrossAvxEmitter(function).emit(); }

}  // namespace zeroword::codegen::across
