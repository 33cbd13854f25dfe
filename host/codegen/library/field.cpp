#include "host/codegen/library/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/codegen/library/api.hpp"
#include "host/codegen/library/check.hpp"
#include "host/codegen/library/sources.hpp"
#include "host/codegen/run/guest/execution.hpp"
#include "host/codegen/run/guest/guest.hpp"
#include "host/codegen/run/kernel.hpp"

namespace zeroword::field {
namespace {

// The cache compiles with the flags for kernels. So the C files are joined, the functions ask for the level
// that the Makefile gives them, and calls between them are direct, as they are in a static library.
std::vector<codegen::Source> sources_to_load(const Plan& plan, Purpose purpose, std::span<const Part> parts) {
  const Sources sources =
      library_sources(plan, parts, purpose == Purpose::kExport ? Packaging::kJoined : Packaging::kJoinedCore);
  const bool is_c = plan.target->language == codegen::Language::kC;
  std::vector<codegen::Source> texts{
      {"#include <stddef.h>\n#include <stdint.h>\n#pragma GCC visibility push(protected)\n" +
       sources.header.text + "#pragma GCC visibility pop\n" + (is_c ? sources.kernels.text : "") +
       fmt::format("#pragma GCC optimize(\"O{}\")\n", purpose == Purpose::kUse ? 2 : 0) +
       sources.functions.text}};
  if (!is_c) texts.push_back({sources.kernels.text, codegen::Language::kAssembler});
  return texts;
}

// The limbs or bytes behind an operand. `last` is the call's last argument.
std::size_t extent_of(const Field& field, const Operand& operand, int degree, std::size_t last) {
  const std::size_t lanes = field.lanes();
  if (operand.kind == Operand::kBytes) return degree * field.bytes() * lanes;
  if (operand.kind == Operand::kStridedBytes) return field.bytes() + (lanes - 1) * last;
  if (operand.kind == Operand::kExponents || operand.kind == Operand::kStrings) return lanes * last;
  if (operand.kind == Operand::kSharedExponent) return last;
  if (operand.kind == Operand::kBatch) return last * degree * field.words();
  if (operand.kind == Operand::kSymbols) return lanes * sizeof(std::int32_t);
  return operand.numbers(degree) * field.words();
}

}  // namespace

Counter counter_of(Counts counts) {
  return [counts = std::move(counts)](std::span<const codegen::Argument> /*arguments*/, Counts& total) {
    for (const auto& [name, calls] : counts) total[name] += calls;
  };
}

std::string counts_text(const Counts& counts) {
  static constexpr std::array<std::string_view, 6> kProducts{"fp2-mul", "fp2-sqr", "mul",
                                                             "sqr",     "sop",     "mul-small"};
  std::vector<std::pair<std::string, std::uint64_t>> ordered(counts.begin(), counts.end());
  std::ranges::stable_sort(ordered, {},
                           [](const auto& count) { return std::ranges::find(kProducts, count.first); });
  std::string text;
  for (const auto& [name, calls] : ordered)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, calls);
  return text;
}

Elements::Elements(std::size_t element_size, int count) : words_(element_size / sizeof(std::uint64_t)) {
  constexpr std::size_t kLineWords = 8;
  storage_.resize(words_ * count + kLineWords);
  first_ = storage_.data() + -(reinterpret_cast<std::uintptr_t>(storage_.data()) / 8) % kLineWords;
}

Field::Field(Plan plan, const codegen::KernelCache& cache, Purpose purpose, std::span<const Part> parts)
    : plan_(std::move(plan)) {
  const codegen::Target& target = *plan_.target;
  codegen::require_executable(target);
  std::vector<codegen::Source> sources = sources_to_load(plan_, purpose, parts);
  std::string joined;
  for (const codegen::Source& source : sources) joined += source.text;
  code_hash_ = codegen::digest(joined);
  if (codegen::runs_in_guest(target)) {
    guest_ = std::make_shared<const codegen::Guest>(cache, target, std::move(sources));
  } else {
    library_ = std::make_unique<const codegen::Library>(cache.for_target(target).file(sources));
  }

  std::map<std::string, Counter> counters;
  for (const Part& part : parts) {
    degrees_.insert(degrees_.end(), part.degrees.begin(), part.degrees.end());
    counters.insert(part.counters.begin(), part.counters.end());
  }
  functions_.resize(degrees_.back() + 1);
  for (const int degree : degrees_) bind_api(degree, purpose, counters);
  // Roots are checked on a non-square and a square; a tower on the largest limbs, random ones and a mixture.
  check_field(*this, 2, 1);
}

std::string Field::symbol_of(const std::string& name) const {
  return name.starts_with("fp") ? plan_.name + name.substr(2) : name;
}

std::uint64_t Field::call(const std::string& name, std::span<const codegen::Argument> arguments) const {
  const std::string symbol = symbol_of(name);
  if (guest_) return guest_->call(symbol, arguments);
  return codegen::call_in_process(library_->symbol(symbol), symbol, arguments, plan_.target->word_bits);
}

void* Field::address_of(const std::string& name) const {
  return !guest_ && plan_.target->word_bits == 64 ? library_->symbol(symbol_of(name)) : nullptr;
}

const Binding& Field::bind(const std::string& name, decltype(Binding::relay) relay, Counter counter) {
  void* const address = address_of(name);
  Binding& binding = bindings_.emplace_back(Binding{name, address}, address).first;
  binding.relay = [this, &binding, relay = std::move(relay),
                   counter = std::move(counter)](std::span<codegen::Argument> arguments) {
    if (counts_ != nullptr) counter(arguments, *counts_);
    const std::optional<std::uint64_t> result = observer_ ? observer_(binding, arguments) : std::nullopt;
    return result ? *result : relay(arguments);
  };
  return binding;
}

void Field::bind_api(int degree, Purpose purpose, const std::map<std::string, Counter>& counters) {
  functions_[degree].degree = degree;
  for (const ApiFunction& function : api()) {
    if (!function.is_in(degree, degrees_.size() > 2) ||
        (function.is_convenience && purpose != Purpose::kExport))
      continue;
    const std::string name = function.symbol(degree);
    const auto relay = [this, &function, name, degree,
                        address = address_of(name)](std::span<codegen::Argument> arguments) {
      if (address != nullptr) return DirectCall(address, arguments)();
      for (std::size_t i = 0; i < arguments.size(); ++i)
        arguments[i].count = extent_of(*this, function.operands[i], degree, arguments.back().value);
      return call(name, arguments);
    };
    // Setting a constant is no arithmetic. What a tower does without a formula, it does to each coefficient.
    Counts own{{function.operation(std::min(degree, 2)), (degree + 1) / 2}};
    if (function.name.starts_with("set_")) own.clear();
    if (function.name == "conjugate") own = {{"neg", 1}};
    function.binding(functions_[degree]) =
        &bind(name, relay, counters.contains(name) ? counters.at(name) : counter_of(own));
  }
}

const Functions& Field::in(int degree) const {
  if (std::ranges::count(degrees_, degree) == 0) throw Error(fmt::format("this library has no Fp{}", degree));
  return functions_[degree];
}

Mask Field::set(std::uint64_t* element, std::span<const Element> values) const {
  if (std::ssize(values) != lanes()) throw Error("an element takes one value for each lane");
  std::vector<std::uint8_t> packed;
  for (const Element& value : values) {
    if (value.size() != values.front().size()) throw Error("the lanes of an element differ in degree");
    for (const Integer& number : value) append_bytes(packed, number, bytes());
  }
  return in(static_cast<int>(values.front().size())).from_bytes(element, packed.data());
}

Mask Field::set(std::uint64_t* number, std::span<const Integer> values) const {
  std::vector<Element> elements;
  for (const Integer& value : values) elements.push_back({value});
  return set(number, elements);
}

std::vector<Integer> Field::get(const std::uint64_t* number) const {
  std::vector<Integer> values;
  for (const Element& element : get(number, 1)) values.push_back(element[0]);
  return values;
}

void Field::broadcast(std::uint64_t* element, const Element& value) const {
  for (std::size_t k = 0; k < value.size(); ++k) set(element + k * words(), std::vector(lanes(), value[k]));
}

std::vector<Element> Field::get(const std::uint64_t* element, int degree) const {
  std::vector<std::uint8_t> packed(degree * bytes() * lanes());
  in(degree).to_bytes(packed.data(), element);
  std::vector<Element> values(lanes(), Element(degree));
  const std::uint8_t* next = packed.data();
  for (Element& value : values) {
    for (Integer& number : value) {
      number = Integer::from_limbs(std::vector<std::uint64_t>(next, next + bytes()), 8);
      next += bytes();
    }
  }
  return values;
}

std::optional<Integer> Field::limbs_of(const std::uint64_t* number, int lane) const {
  const codegen::Layout& layout = plan_.layout;
  std::vector<std::uint64_t> limbs(layout.size());
  for (int i = 0; i < layout.size(); ++i) limbs[i] = number[i * lanes() + lane];
  if (std::ranges::max(limbs) > codegen::low_mask(layout.radix())) return std::nullopt;
  const Integer held = Integer::from_limbs(limbs, layout.radix());
  return held < layout.element_limit() ? std::optional(held) : std::nullopt;
}

void Field::set_limbs(std::uint64_t* number, int lane, const Integer& held) const {
  const std::vector<std::uint64_t> limbs = held.limbs(plan_.layout.radix(), plan_.layout.size());
  for (std::size_t i = 0; i < limbs.size(); ++i) number[i * lanes() + lane] = limbs[i];
}

Observation::Observation(const Field& field, Counts* counts, Observer observer) : field_(field) {
  field.counts_ = counts;
  field.observer_ = std::move(observer);
  for (auto& [binding, address] : field.bindings_) binding.direct = nullptr;
}

Observation::~Observation() {
  field_.counts_ = nullptr;
  field_.observer_ = nullptr;
  for (auto& [binding, address] : field_.bindings_) binding.direct = address;
}

}  // namespace zeroword::field
