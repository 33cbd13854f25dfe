// A circuit over generated kernels. Unreduced products and their sums are held in two's complement, with no
// correction; only a sum that is about to be reduced gets a multiple of p, which its range decides.
// Everything lies in one array on the stack, in the order of its making.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "host/base/errors.hpp"
#include "host/tower/kernels/circuit.hpp"
#include "host/tower/kernels/kernel_set.hpp"
#include "host/tower/kernels/ranges.hpp"

namespace zeroword::tower {
namespace {

// Arm passes four addresses in registers, and one is the output's.
constexpr std::size_t kMostInputs = 3;
// One address serves so many neighbours in Fp2: the products of Karatsuba's method in Fp6.
constexpr int kNeighbours = 6;

struct LimbAddress {
  char array = 't';  // a parameter, or the array on the stack
  int offset = 0;
  auto operator<=>(const LimbAddress&) const = default;
  LimbAddress operator+(int limbs) const { return {array, offset + limbs}; }
};

using PartValues = std::array<Polynomial, 2>;

struct StoredPair {
  LimbAddress address;
  bool is_product = false;
  PartValues parts;
};

// The inputs of a kernel, and where it finds each stored pair.
struct InputMap {
  std::vector<LimbAddress> addresses;
  std::map<int, KernelOperand> operands;
  int extent = 0;
};

class KernelCircuit : public Circuit {
 public:
  KernelCircuit(KernelSet& kernels, Headroom headroom)
      : kernels_(kernels),
        layout_(kernels.plan().layout),
        limit_(layout_.element_limit()),
        size_(layout_.size()),
        wide_size_(2 * size_ + headroom.extra_limbs),
        shrinks_inputs_(headroom.shrinks_inputs),
        // The sum of a factor's two parts then needs no further limb.
        factor_max_(std::max(limit_, power_of_two(layout_.width() - 1) - 1)) {}

  Combination input(char parameter, int index) override {
    const Combination value = remember({parameter, 2 * size_ * index}, false, unknown_pair(limit_ - 1));
    return shrinks_inputs_ && parameter == 'a' ? store(value, 0, Ending::kShrunk) : value;
  }

  Combination factor(const Combination& value, int levels) override {
    return at_most(value, std::max(limit_, factor_max_ >> levels), Ending::kShrunk);
  }

  Combination element(const Combination& value) override { return at_most(value, limit_, Ending::kElement); }

  Combination shared(const Combination& value) override {
    if (value.size() <= 1) return value;
    if (!is_product(value)) return element(value);
    const InputMap inputs = map_inputs(value);
    if (inputs.addresses.size() > kMostInputs) return shared(fewer_terms(value));
    return remember(call_linear(linear_sums(value, inputs), inputs, wide_size_), true, parts_of(value));
  }

  Combination product(const Combination& a, const Combination& b) override {
    const StoredPair x = stored(at_most(a, factor_max_, Ending::kShrunk));
    const StoredPair y = a == b ? x : stored(at_most(b, factor_max_, Ending::kShrunk));
    const auto times = [&](int i, int j) { return polynomial_product(x.parts.at(i), y.parts.at(j)); };
    PartValues parts{polynomial_sum(times(0, 0), times(1, 1), layout_.nonresidue()),
                     polynomial_sum(times(0, 1), times(1, 0))};
    const int gap = 2 * size_;
    const LimbAddress result = reserve(2 * wide_size_, gap);
    if (a == b && layout_.nonresidue() == -1) {
      // One multiple serves an element and a sum of two, so that they share the kernel.
      const Integer usual = limit_ * 2 <= factor_max_ ? limit_ * 2 : limit_;
      const Integer max = rounded_up(std::max(usual, largest(x.parts)), layout_.p());
      parts[0] = polynomial_sum(
          parts[0], polynomial_product(polynomial_sum(x.parts[0], x.parts[1]), constant_polynomial(max)));
      call(kernels_.square(max, wide_size_, gap), {result + -gap, x.address});
    } else {
      call(kernels_.product(factor_max_, wide_size_, gap), {result + -gap, x.address, y.address});
    }
    return remember(result, true, parts);
  }

  // A second factor y is laid out as (i²·y1, y0, y1). The real and the imaginary part of a sum then differ
  // only in where they start to read, so one kernel serves both, and all of a dense product.
  Coefficients merged(const std::vector<ProductSum>& sums, const Coefficients& seconds) override {
    std::map<Combination, int> rows;
    for (const Combination& second : seconds) {
      const InputMap inputs = map_inputs(second);
      std::vector<LinearSum> row = linear_sums(second, inputs);
      row.insert(row.begin(), row[1]);
      for (auto& term : row[0].terms) term.first *= layout_.nonresidue();
      const PartValues parts = parts_of(second);
      std::array values{polynomial_sum({}, parts[1], layout_.nonresidue()), parts[0], parts[1]};
      for (int k = 0; k < 3; ++k) settle(row[k], values.at(k), limit_, Ending::kElement);
      rows[second] = call_linear(row, inputs, size_).offset;
    }
    Coefficients results;
    for (const ProductSum& sum : sums) {
      LimbAddress first = stored(sum.at(0).first).address, second{'t', rows.at(sum[0].second)};
      for (const auto& [a, b] : sum) {
        if (stored(a).address.array != first.array || largest(stored(a).parts) > limit_)
          throw Error("the first factors of a merged sum are not elements of one array");
        first = std::min(first, stored(a).address);
        second.offset = std::min(second.offset, rows.at(b));
      }
      std::vector<std::pair<int, int>> offsets;
      for (const auto& [a, b] : sum) {
        const int x = stored(a).address.offset - first.offset, y = rows.at(b) - second.offset;
        offsets.insert(offsets.end(), {{x, y + size_}, {x + size_, y}});
      }
      const LimbAddress result = reserve(2 * size_, 0);
      for (const int part : {0, size_})
        call(kernels_.sum_of_products(offsets), {result + part, first, second + part});
      results.push_back(remember(result, false, unknown_pair(limit_ - 1)));
    }
    return results;
  }

  std::string finish(const Coefficients& values, const std::vector<int>& signs) override {
    if (!is_product(values.back())) {
      finish_elements(values, signs);
    } else if (!finish_products(values, signs)) {
      return "";
    }
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (values[k].empty()) text_ += fmt::format("  r[{0}] = a[{0}];\n", k);
    }
    const std::string& name = kernels_.plan().name;
    if (top_ == 0) return text_;
    return fmt::format("  {}_t t[{}];\n{}", name, (top_ + size_ - 1) / size_, text_);
  }

 private:
  static Integer rounded_up(const Integer& value, const Integer& step) {
    return value <= 0 ? Integer(0) : (value + step - 1) / step * step;
  }

  PartValues unknown_pair(const Integer& max) { return {unknowns_.add(max), unknowns_.add(max)}; }
  const StoredPair& stored(const Combination& value) const { return pairs_[value.begin()->first]; }
  bool is_product(const Combination& value) const { return stored(value).is_product; }

  Integer largest(const PartValues& parts) const {
    return std::max(unknowns_.range(parts[0]).max, unknowns_.range(parts[1]).max);
  }

  Combination remember(LimbAddress address, bool is_product, PartValues parts) {
    pairs_.push_back({address, is_product, std::move(parts)});
    return {{static_cast<int>(pairs_.size()) - 1, {1, 0}}};
  }

  // At least `gap` limbs into the array.
  LimbAddress reserve(int limbs, int gap) {
    top_ = std::max(top_, gap) + limbs;
    return {'t', top_ - limbs};
  }

  void call(const std::string& kernel, const std::vector<LimbAddress>& addresses) {
    std::vector<std::string> arguments;
    for (const auto& [array, offset] : addresses) {
      const std::string words = fmt::format("({}{}_word *){}", array == 'a' || array == 'b' ? "const " : "",
                                            kernels_.plan().name, array);
      arguments.push_back(
          offset == 0 ? words : fmt::format("{} + {}", words, offset * kernels_.plan().target->lanes));
    }
    text_ += fmt::format("  {}({});\n", kernel, fmt::join(arguments, ", "));
  }

  // The factors of a stored pair's parts in part `part` of its multiple.
  std::array<int, 2> row_of(SmallFactor factor, int part) const {
    if (part == 0) return {factor.real, factor.imaginary * layout_.nonresidue()};
    return {factor.imaginary, factor.real};
  }

  PartValues parts_of(const Combination& value) const {
    PartValues parts;
    for (const auto& [pair, factor] : value) {
      for (const int to : {0, 1}) {
        for (const int from : {0, 1})
          parts.at(to) =
              polynomial_sum(parts.at(to), pairs_[pair].parts.at(from), row_of(factor, to).at(from));
      }
    }
    return parts;
  }

  // With an address for each pair, a kernel serves wherever they lie; more pairs than that share addresses.
  InputMap map_inputs(const Combination& value) const {
    const int size = is_product(value) ? wide_size_ : size_;
    const int reach = 2 * size * (value.size() <= kMostInputs ? 1 : kNeighbours);
    InputMap inputs;
    for (const auto& [pair, factor] : value) {
      const LimbAddress address = pairs_[pair].address;
      if (inputs.addresses.empty() || address < inputs.addresses.back() ||
          address + 2 * size > inputs.addresses.back() + reach)
        inputs.addresses.push_back(address);
      const int offset = address.offset - inputs.addresses.back().offset;
      inputs.operands[pair] = {static_cast<int>(inputs.addresses.size()), offset, size};
      inputs.extent = std::max(inputs.extent, offset + 2 * size);
    }
    return inputs;
  }

  // The same value, with its first terms stored as one.
  Combination fewer_terms(Combination value) {
    const auto end = std::next(value.begin(), kMostInputs);
    Combination first = shared({value.begin(), end});
    first.insert(end, value.end());
    return first;
  }

  std::vector<LinearSum> linear_sums(const Combination& value, const InputMap& inputs) const {
    std::vector<LinearSum> sums(2);
    for (const auto& [pair, factor] : value) {
      for (const int to : {0, 1}) {
        for (const int from : {0, 1}) {
          KernelOperand operand = inputs.operands.at(pair);
          operand.offset += from * operand.size;
          if (const int multiple = row_of(factor, to).at(from))
            sums[to].terms.emplace_back(multiple, operand);
        }
      }
    }
    return sums;
  }

  LimbAddress call_linear(const std::vector<LinearSum>& sums, const InputMap& inputs, int size) {
    const LimbAddress result = reserve(size * static_cast<int>(sums.size()), inputs.extent);
    std::vector addresses = inputs.addresses;
    addresses.insert(addresses.begin(), result + -inputs.extent);
    call(kernels_.linear(sums, size, inputs.extent), addresses);
    return result;
  }

  // Makes a sum of short numbers non-negative, and gives it the ending if it may exceed `max`.
  void settle(LinearSum& sum, Polynomial& value, const Integer& max, Ending ending) {
    sum.constant = rounded_up(-unknowns_.range(value).min, layout_.p());
    value = polynomial_sum(value, constant_polynomial(sum.constant));
    const Integer largest = unknowns_.range(value).max;
    if (largest <= max) return;
    sum.ending = ending;
    sum.max = rounded_up(largest + 1, limit_) - 1;
    value = unknowns_.add(ending == Ending::kShrunk ? kernels_.shrunk_max(sum.max) : limit_ - 1);
  }

  Combination store(const Combination& value, const Integer& max, Ending ending) {
    const InputMap inputs = map_inputs(value);
    if (inputs.addresses.size() > kMostInputs) return store(fewer_terms(value), max, ending);
    std::vector<LinearSum> sums = linear_sums(value, inputs);
    PartValues parts = parts_of(value);
    for (const int part : {0, 1}) settle(sums[part], parts.at(part), max, ending);
    return remember(call_linear(sums, inputs, size_), false, parts);
  }

  Combination at_most(const Combination& value, const Integer& max, Ending ending) {
    return is_stored(value) && largest(stored(value).parts) <= max ? value : store(value, max, ending);
  }

  void finish_elements(Coefficients values, const std::vector<int>& signs) {
    for (int k = 0; k < std::ssize(values); ++k) {
      Combination& value = values[k];
      if (value.empty()) continue;
      if (!signs.empty()) {
        for (auto& [pair, factor] : value) factor = {3 * factor.real, 3 * factor.imaginary};
        value[remember({'a', 2 * size_ * k}, false, unknown_pair(limit_ - 1)).begin()->first] = {2 * signs[k],
                                                                                                 0};
      }
      while (map_inputs(value).addresses.size() > kMostInputs) value = fewer_terms(value);
      // r may be a or b, whose earlier coefficients are then overwritten too soon.
      const bool is_at_risk = std::ranges::any_of(value, [&](const auto& term) {
        const LimbAddress address = pairs_[term.first].address;
        return address.array != 't' && address.offset != 2 * size_ * k;
      });
      if (is_at_risk) value = store(value, limit_ - 1, Ending::kElement);
    }
    for (int k = 0; k < std::ssize(values); ++k) {
      if (values[k].empty()) continue;
      const InputMap inputs = map_inputs(values[k]);
      std::vector<LinearSum> sums = linear_sums(values[k], inputs);
      PartValues parts = parts_of(values[k]);
      for (const int part : {0, 1}) settle(sums[part], parts.at(part), limit_ - 1, Ending::kElement);
      std::vector addresses = inputs.addresses;
      addresses.insert(addresses.begin(), {'r', 2 * size_ * k});
      call(kernels_.linear(sums, size_, 0), addresses);
    }
  }

  // Makes a sum of products non-negative, if its limbs can hold it then. Returns its bound, rounded up so
  // that most sums share one kernel of reduction.
  std::optional<Integer> lift(LinearSum& sum, const Polynomial& value) const {
    const Integer capacity = power_of_two(wide_size_ * layout_.radix()), p_r = layout_.p() << layout_.width();
    const auto [min, max] = unknowns_.range(value);
    // A multiple of p·R leaves the lower limbs alone.
    sum.constant = rounded_up(-min, p_r);
    if (max + sum.constant >= capacity) sum.constant = rounded_up(-min, layout_.p());
    if (max + sum.constant >= capacity) return std::nullopt;
    Integer bound = p_r;
    while (bound <= max + sum.constant) bound <<= 4;
    return std::min(bound, capacity) - 1;
  }

  bool finish_products(const Coefficients& values, const std::vector<int>& signs) {
    std::map<int, std::pair<LimbAddress, Integer>> numbers;
    for (int k = 0; k < std::ssize(values); ++k) {
      Combination value = values[k];
      if (value.empty()) continue;
      while (map_inputs(value).addresses.size() > kMostInputs) value = fewer_terms(value);
      const InputMap inputs = map_inputs(value);
      std::vector<LinearSum> sums = linear_sums(value, inputs);
      const PartValues parts = parts_of(value);
      const std::optional<Integer> real = lift(sums[0], parts[0]), imaginary = lift(sums[1], parts[1]);
      if (!real || !imaginary) return false;
      const LimbAddress address = call_linear(sums, inputs, wide_size_);
      numbers[2 * k] = {address, *real};
      numbers[2 * k + 1] = {address + wide_size_, *imaginary};
    }
    for (const auto& [k, number] : numbers) {
      std::vector<LimbAddress> addresses{{'r', k * size_}, number.first};
      if (!signs.empty()) addresses.push_back({'a', k * size_});
      call(kernels_.reduction(number.second, signs.empty() ? 0 : signs[k / 2]), addresses);
    }
    return true;
  }

  KernelSet& kernels_;
  const kernels::Layout& layout_;
  const Integer& limit_;
  int size_;
  int wide_size_;
  bool shrinks_inputs_;
  Integer factor_max_;
  Unknowns unknowns_;
  std::vector<StoredPair> pairs_;
  int top_ = 0;  // the limbs of the array that are in use
  std::string text_;
};

}  // namespace

std::unique_ptr<Circuit> kernel_circuit(KernelSet& kernels, Headroom headroom) {
  return std::make_unique<KernelCircuit>(kernels, headroom);
}

}  // namespace zeroword::tower
