#include "host/codegen/library/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "host/base/errors.hpp"
#include "host/codegen/named.hpp"

namespace zeroword::field {

using codegen::Argument;

DirectCall::DirectCall(void* address, std::span<const Argument> arguments)
    : function_(reinterpret_cast<decltype(function_)>(address)) {
  for (std::size_t i = 0; i < arguments.size(); ++i)
    words_.at(i) =
        arguments[i].in != nullptr ? reinterpret_cast<std::uintptr_t>(arguments[i].in) : arguments[i].value;
}

Trial::Trial(const Field& field, const Reference& flint, std::vector<Inputs> lanes, std::size_t length,
             std::uint64_t seed)
    : field_(field),
      flint_(flint),
      degree_(flint.degree()),
      functions_(field.in(degree_)),
      lanes_(std::move(lanes)),
      length_(length),
      random_(seed),
      memory_(field.elements((kApart + Inputs::kBatchSize) * degree_)),
      symbols_(lanes_.size()) {
  for (Inputs& in : lanes_) {
    in.small = lanes_[0].small;
    for (const Integer& number : in.a) append_bytes(bytes_, number, field.bytes());
    append_bytes(exponents_, in.exponent, length);
    in.shared_exponent = lanes_[0].shared_exponent;
    for (const Integer& number : {in.a[0], in.b[0]}) append_bytes(strings_, number, field.bytes());
  }
  append_bytes(shared_exponent_, lanes_[0].shared_exponent, length);
}

std::vector<Argument> Trial::prepare(const ApiFunction& function, int result) {
  const codegen::Layout& layout = field_.plan().layout;
  // A wide number is in range only where its upper half is not lazy.
  const bool is_wide = function.operands.back().kind == Operand::kWide;
  Mask mask = 0;
  for (int lane = 0; lane < field_.lanes(); ++lane) {
    const Inputs& in = lanes_[lane];
    if (in.mask) mask |= field_.lanes() == 1 ? ~Mask{0} : Mask{1} << lane;
    for (int k = 0; k < 3 * degree_; ++k) {
      const Element& element = k < degree_ ? in.a : k < 2 * degree_ ? in.b : in.c;
      const Integer held = (element[k % degree_] << layout.r_bits()) % layout.p();
      const bool is_lazy = (random_() % 2 == 0 || held == layout.p() - 1) && !(is_wide && k % 2 == 1);
      field_.set_limbs(memory_[k], lane, is_lazy ? held + layout.element_limit() - layout.p() : held);
    }
  }
  result_ = result;
  std::vector<Argument> arguments;
  std::size_t size = length_;  // of the operand before it
  for (const Operand& operand : function.operands) {
    Argument& argument = arguments.emplace_back();
    const int slot = function.slot_of(operand);
    if (operand.numbers(degree_) > 0) argument = Argument::of(at(slot == kApart ? result : slot));
    if (operand.kind == Operand::kBytes || operand.kind == Operand::kStridedBytes)
      argument = Argument::of(bytes_.data());
    if (operand.kind == Operand::kExponents) argument = Argument::of(exponents_.data());
    if (operand.kind == Operand::kSharedExponent) argument = Argument::of(shared_exponent_.data());
    if (operand.kind == Operand::kStrings) argument = Argument::of(strings_.data());
    if (operand.kind == Operand::kSymbols) argument = Argument::of(symbols_.data());
    if (operand.kind == Operand::kSmall) argument = Argument::of(lanes_[0].small);
    if (operand.kind == Operand::kMask) argument = Argument::of(mask);
    if (operand.kind == Operand::kBatch) size = Inputs::kBatchSize;
    if (operand.kind == Operand::kStridedBytes) size = field_.bytes();
    if (operand.kind == Operand::kStrings) size = 2 * field_.bytes();
    if (operand.kind == Operand::kSize) argument = Argument::of(size);
    if (!operand.is_written) argument.out = nullptr;
  }
  return arguments;
}

DirectCall Trial::prepare_call(const ApiFunction& function, int result) {
  return {field_.address_of(function.symbol(degree_)), prepare(function, result)};
}

void Trial::require(bool holds, const ApiFunction& function, int lane) const {
  if (holds) return;
  std::string inputs;
  for (const Element* element : {&lanes_[lane].a, &lanes_[lane].b}) {
    for (const Integer& number : *element) inputs += " " + number.hex();
  }
  throw Error(fmt::format("{} of `{}` disagrees with FLINT on{}", function.symbol(degree_),
                          command_line(field_.plan()), inputs));
}

std::vector<Outputs> Trial::expected(const ApiFunction& function) const {
  std::vector<Outputs> all;
  all.reserve(lanes_.size());
  for (const Inputs& in : lanes_) all.push_back(function.expected(flint_, in, field_.plan().layout));
  return all;
}

void Trial::expect(const ApiFunction& function, std::span<const Outputs> expected, Mask returned) const {
  const codegen::Layout& layout = field_.plan().layout;
  const int slot = function.slot_of(function.operands[0]) == kApart ? result_ : 0;
  Mask answers = 0;
  for (int lane = 0; lane < field_.lanes(); ++lane) {
    const auto& [numbers, answer] = expected[lane];
    for (int k = 0; k < std::ssize(numbers); ++k) {
      const std::optional<Integer> held = field_.limbs_of(memory_[slot * degree_ + k], lane);
      require(held && *held * layout.r_inverse() % layout.p() == numbers[k] &&
                  (function.name != "canonical" || *held < layout.p()),
              function, lane);
    }
    require(function.operands[0].kind != Operand::kSymbols || symbols_[lane] == answer, function, lane);
    if (answer != 0) answers |= field_.lanes() == 1 ? ~Mask{0} : Mask{1} << lane;
  }
  require(!function.returns_mask || returned == answers, function,
          std::countr_zero(returned ^ answers) % field_.lanes());
}

void Trial::check(const ApiFunction& function) {
  std::set results{kApart};
  for (const Operand& operand : function.operands) {
    if (operand.kind > Operand::kPair || function.operands[0].name != "r") continue;
    results.insert(
        {function.slot_of(operand), function.slot_of(operand) + (operand.kind == Operand::kPair ? 1 : 0)});
  }
  if (function.is_slow) results = {*results.begin()};
  // The first is 5 modulo 24, which takes both of Frobenius's maps.
  for (const std::uint32_t small :
       {0xfffffff5U, 0U, 1U, degree_ > 2 ? 2U : static_cast<std::uint32_t>(random_())}) {
    for (Inputs& in : lanes_) in.small = small;
    const std::vector<Outputs> outputs = expected(function);
    for (const int result : results) {
      std::vector<Argument> arguments = prepare(function, result);
      expect(function, outputs, static_cast<Mask>(function.binding(functions_)->relay(arguments)));
    }
    if (function.operands.back().kind != Operand::kSmall) break;
  }
}

void Trial::check_bytes(bool is_big_endian) {
  const std::string suffix = is_big_endian ? "_be" : "";
  const ApiFunction &from = codegen::find_named(api(), "from_bytes" + suffix, "function"),
                    &to = codegen::find_named(api(), "to_bytes" + suffix, "function");
  const std::size_t size = field_.bytes();
  const auto in_order = [&](std::vector<std::uint8_t> numbers) {
    for (std::size_t first = 0; is_big_endian && first < numbers.size(); first += size)
      std::ranges::reverse(std::span(numbers).subspan(first, size));
    return numbers;
  };
  std::vector<std::uint8_t> bytes(bytes_.size());
  prepare(to);
  (is_big_endian ? functions_.to_bytes_be : functions_.to_bytes)(bytes.data(), at(0));
  require(bytes == in_order(bytes_), to, 0);
  for (const Integer& too_large :
       {Integer(), field_.plan().layout.p(), power_of_two(8 * static_cast<int>(size)) - 1}) {
    std::vector<Outputs> outputs;
    outputs.reserve(lanes_.size());
    for (const Inputs& in : lanes_) outputs.push_back({in.a, 1});
    bytes = bytes_;
    if (const std::size_t place = random_() % (bytes.size() / size); too_large != 0) {
      std::ranges::copy(too_large.limbs(8, static_cast<int>(size)), &bytes[place * size]);
      outputs[place / degree_] = {flint_.zero(), 0};
    }
    expect(from, outputs,
           (is_big_endian ? functions_.from_bytes_be : functions_.from_bytes)(at(kApart),
                                                                              in_order(bytes).data()));
  }
}

std::vector<Inputs> sample_inputs(const Reference& flint, const codegen::Layout& layout, int count,
                                  std::size_t length, std::mt19937_64& random) {
  const std::vector<Element> samples = flint.samples(layout, count, random);
  const auto other = [&] { return samples[random() % samples.size()]; };
  // Long enough for the widest window.
  const Integer shared_exponent =
      random_below(power_of_two(8 * std::min(static_cast<int>(length), 24)), random);
  std::vector<Inputs> cases;
  for (const Element& a : samples) {
    // The largest limbs meet themselves.
    const bool is_twice = random() % 4 == 0 || a == Element(a.size(), layout.p() - layout.r_inverse());
    const Element b = is_twice ? a : other();
    cases.push_back({a, b, flint.degree() >= 12 ? flint.cyclotomic(a) : other(), 0xfffffff5U,
                     cases.size() % 2 == 1, b[0] % power_of_two(8 * static_cast<int>(length)),
                     shared_exponent});
  }
  return cases;
}

void check_field(const Field& field, int cases, std::uint64_t seed) {
  const int lanes = field.lanes();
  std::mt19937_64 random(seed);
  for (const int degree : field.degrees()) {
    const Reference flint(field.plan().layout, degree);
    Functions bound = field.in(degree);
    // Exponentiations and a tower's products cost a thousand times what the rest does.
    const int rounds = (std::max(cases, degree > 2 ? 3 : 16) + lanes - 1) / lanes;
    const std::size_t length = random() % 10;
    const std::vector<Inputs> all = sample_inputs(flint, field.plan().layout, rounds * lanes, length, random);
    for (auto first = all.begin(); first != all.end(); first += lanes) {
      Trial trial(field, flint, {first, first + lanes}, length, random());
      trial.check_bytes(false);
      if (bound.to_bytes_be.binding != nullptr) trial.check_bytes(true);
      for (const ApiFunction& function : api()) {
        if (function.expected != nullptr && function.binding(bound) != nullptr &&
            (!function.is_slow || first - all.begin() < cases))
          trial.check(function);
      }
    }
  }
}

}  // namespace zeroword::field
