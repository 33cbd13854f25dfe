#include "host/codegen/formula/calls.hpp"

#include <algorithm>
#include <cstdlib>

#include "host/base/errors.hpp"

namespace zeroword::formula {
namespace {

int stack_index(int array) { return array == kStack ? 0 : 1; }

std::vector<Place> places_of_elements(std::span<const Parameter> parameters, int array) {
  std::vector<Place> places;
  for (const Parameter& parameter : parameters) {
    for (int k = 0; k < parameter.count; ++k)
      places.push_back({array, k * parameter.degree, parameter.degree});
    ++array;
  }
  return places;
}

}  // namespace

std::string FieldCall::name() const {
  static constexpr std::array kNames{"copy", "add", "sub",       "neg", "half",  "mul",
                                     "sqr",  "sop", "mul-small", "inv", "select"};
  if (callee == Callee::kKernel) return std::string(kind);
  return std::string(result.numbers == 2 ? "fp2-" : "") + kNames.at(static_cast<int>(callee));
}

field::Counts counts_of(std::span<const FieldCall> calls) {
  field::Counts counts;
  for (const FieldCall& call : calls) {
    if (call.callee != Callee::kCopy) ++counts[call.name()];
  }
  return counts;
}

Matrix matrix_of(const Node& node, int operand_degree, int nonresidue) {
  Matrix matrix{{{1, 0}, {0, node.op == Op::kConjugate ? -1 : 1}}};
  if (node.op == Op::kScale)
    matrix = {{{node.real, std::int64_t{node.imaginary} * nonresidue}, {node.imaginary, node.real}}};
  if (operand_degree == 1) matrix[0][1] = matrix[1][1] = 0;
  return matrix;
}

CallWriter::CallWriter(const Formula& formula, int nonresidue, std::array<int, 2> fresh)
    : formula_(formula),
      nonresidue_(nonresidue),
      fresh_(fresh),
      results_(places_of_elements(formula.results, 0)),
      arguments_(places_of_elements(formula.arguments, static_cast<int>(formula.results.size()))),
      list_{.constants = formula.constants} {
  const std::vector<int> uses = formula.uses();
  for (int k = 0; k < std::ssize(formula.outputs); ++k) {
    if (uses[formula.outputs[k]] == 1) sole_outputs_[formula.outputs[k]] = k;
  }
}

Slot CallWriter::reserve(Array array, int numbers) {
  int& top = list_.stack.at(stack_index(array));
  std::vector<int>& free = free_[{array, numbers}];
  if (free.empty() || top + numbers <= fresh_.at(stack_index(array))) {
    free.push_back(top);
    top += numbers;
  }
  const Place place{array, free.back(), numbers};
  free.pop_back();
  return {new Place(place), [&free](const Place* freed) {
            free.push_back(freed->index);
            delete freed;
          }};
}

Slot CallWriter::given(const Node& node) const {
  return std::make_shared<Place>(node.op == Op::kArgument ? arguments_[node.index]
                                                          : Place{kConstants, node.index, node.degree});
}

Slot CallWriter::result_of(int node) const {
  const auto output = sole_outputs_.find(node);
  return output == sole_outputs_.end() ? nullptr : std::make_shared<Place>(results_[output->second]);
}

// Two sums cost less than a product by a small number, which has to estimate a quotient.
void CallWriter::append_multiple(Place result, Place a, std::int64_t factor) {
  if (factor == 1 || factor == -1) return append({factor == 1 ? Callee::kCopy : Callee::kNeg, result, {a}});
  if (factor == 2) return append({Callee::kAdd, result, {a, a}});
  if (factor >> 32 > 0) throw Error(formula_.name + ": a small factor has more than 32 bits");
  if (factor > 4) return append({Callee::kMulSmall, result, {a}, static_cast<std::uint32_t>(factor)});
  const Slot multiple = reserve(kStack, a.numbers);
  append_multiple(*multiple, a, factor < 0 ? -factor : 2);
  if (factor < 0) return append({Callee::kNeg, result, {*multiple}});
  append({Callee::kAdd, result, {*multiple, factor == 3 ? a : *multiple}});
}

// result = factors[0]·a.re + factors[1]·a.im
void CallWriter::append_row(Place result, Place a, std::array<std::int64_t, 2> factors) {
  if (factors[0] == 0 && factors[1] == 0) {
    if (list_.constants.size() == formula_.constants.size()) list_.constants.emplace_back(0);
    return append({Callee::kCopy, result, {{kConstants, static_cast<int>(formula_.constants.size())}}});
  }
  const int first = factors[0] > 0 || factors[1] == 0 ? 0 : 1, second = 1 - first;
  if (factors[second] == 0) return append_multiple(result, a.part(first), factors[first]);
  const auto multiple = [&](int part, std::int64_t factor) -> Slot {
    if (factor == 1) return std::make_shared<Place>(a.part(part));
    Slot slot = reserve(kStack, 1);
    append_multiple(*slot, a.part(part), factor);
    return slot;
  };
  const Slot x = multiple(first, factors[first]), y = multiple(second, std::abs(factors[second]));
  append({factors[second] > 0 ? Callee::kAdd : Callee::kSub, result, {*x, *y}});
}

void CallWriter::append_plain(const Node& node, Place result, Place a, Place b) {
  const bool is_mixed = node.b >= 0 && a.numbers != b.numbers;
  switch (node.op) {
    case Op::kAdd:
    case Op::kSub: {
      const Callee callee = node.op == Op::kAdd ? Callee::kAdd : Callee::kSub;
      if (!is_mixed) return append({callee, result, {a, b}});
      append({callee, result.part(0), {a.part(0), b.part(0)}});
      return append_multiple(result.part(1), (a.numbers == 2 ? a : b).part(1),
                             a.numbers == 1 && node.op == Op::kSub ? -1 : 1);
    }
    case Op::kScale:
    case Op::kConjugate: {
      const Matrix matrix = matrix_of(node, a.numbers, nonresidue_);
      if (node.op == Op::kScale && node.imaginary == 0 && a.numbers == node.degree)
        return append_multiple(result, a, node.real);
      for (const int part : {0, 1}) append_row(result.part(part), a, matrix.at(part));
      return;
    }
    case Op::kMul:
      if (!is_mixed) return append({Callee::kMul, result, {a, b}});
      if (a.numbers == 1) std::swap(a, b);
      for (const int part : {0, 1}) append({Callee::kMul, result.part(part), {a.part(part), b}});
      return;
    case Op::kSelect:
      return append({Callee::kSelect, result, {a, b}, static_cast<std::uint32_t>(node.index)});
    default:
      append({node.op == Op::kSqr    ? Callee::kSqr
              : node.op == Op::kHalf ? Callee::kHalf
                                     : Callee::kInv,
              result,
              {a}});
  }
}

// Parameters of one shape are the same object or apart, so only their numbers of one index can meet. The
// copies come first, where nothing waits for them.
void CallWriter::protect_arguments() {
  const int first_argument = static_cast<int>(formula_.results.size());
  std::vector<Place> written;
  std::map<Place, Place> saved;
  for (FieldCall& call : list_.calls) {
    for (Place& read : call.inputs) {
      const auto overwrites = [&](const Place& result) {
        const Parameter &from = formula_.arguments[read.array - first_argument],
                        &to = formula_.results[result.array];
        return from.degree != to.degree || from.count != to.count ||
               (read.index < result.index + result.numbers && result.index < read.index + read.numbers);
      };
      if (read.array < first_argument || std::ranges::none_of(written, overwrites)) continue;
      const auto [copy, is_new] = saved.try_emplace(read, Place{kStack, list_.stack[0], read.numbers});
      if (is_new) list_.stack[0] += read.numbers;
      read = copy->second;
    }
    if (call.result.array >= 0) written.push_back(call.result);
  }
  std::vector<FieldCall> copies;
  for (const auto& [argument, copy] : saved) {
    const int step = argument.numbers == 2 ? 2 : 1;
    for (int k = 0; k < argument.numbers; k += step)
      copies.push_back({Callee::kCopy, copy.part(k, step), {argument.part(k, step)}});
  }
  list_.calls.insert(list_.calls.begin(), copies.rbegin(), copies.rend());
}

CallList CallWriter::finish(bool may_overlap) {
  if (may_overlap) protect_arguments();
  // No gap may reach below its stack.
  std::array<int, 2> lead{};
  for (const FieldCall& call : list_.calls) {
    int& numbers = lead.at(stack_index(call.result.array));
    numbers = std::max(numbers, call.gap - call.result.index);
  }
  const auto shift = [&](Place& place) {
    if (place.array == kStack || place.array == kWideStack) place.index += lead.at(stack_index(place.array));
  };
  for (FieldCall& call : list_.calls) {
    shift(call.result);
    std::ranges::for_each(call.inputs, shift);
  }
  for (const int i : {0, 1}) list_.stack.at(i) += lead.at(i);
  return std::move(list_);
}

CallList plain_calls(const Formula& formula, int nonresidue, PlainOptions options) {
  const std::vector<Node>& nodes = formula.nodes;
  std::vector<int> uses = formula.uses();
  int elements = 0;
  for (const Parameter& parameter : formula.arguments) elements += parameter.count;
  std::vector<bool> is_late(nodes.size());
  std::vector<bool> is_merged(nodes.size());  // the products that wait for their sum
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    is_late[i] = node.a < 0 ? node.op == Op::kArgument && node.index >= elements - options.late_arguments
                            : is_late[node.a] || (node.b >= 0 && is_late[node.b]);
    const auto is_own_product = [&](int k) {
      return nodes[k].op == Op::kMul && uses[k] == 1 && is_late[k] == is_late[i];
    };
    if (options.merges_pairs && node.op == Op::kAdd && node.degree == 1 && is_own_product(node.a) &&
        is_own_product(node.b))
      is_merged[node.a] = is_merged[node.b] = true;
  }
  CallWriter writer(formula, nonresidue);
  std::vector<Slot> slots(nodes.size());
  std::size_t early_calls = 0;
  for (const bool late : {false, true}) {
    early_calls = writer.size();
    // What the late calls read from the early ones must outlast them.
    const auto take = [&](int i) {
      return --uses[i] == 0 && is_late[i] == late ? std::move(slots[i]) : slots[i];
    };
    for (int i = 0; i < std::ssize(nodes); ++i) {
      const Node& node = nodes[i];
      if (is_merged[i] || is_late[i] != late) continue;
      slots[i] = node.a < 0 ? writer.given(node) : writer.result_of(i);
      if (node.a < 0) continue;
      if (!slots[i]) slots[i] = writer.reserve(kStack, node.degree);
      if (is_merged[node.a]) {
        const Slot pairs = writer.reserve(kStack, 4);
        int k = 0;
        for (const int factor : {nodes[node.a].a, nodes[node.b].a, nodes[node.a].b, nodes[node.b].b})
          writer.append({Callee::kCopy, pairs->part(k++), {*take(factor)}});
        writer.append({Callee::kSop, *slots[i], {pairs->part(0, 2), pairs->part(2, 2)}});
      } else {
        const Slot a = take(node.a), b = node.b < 0 ? a : take(node.b);
        writer.append_plain(node, *slots[i], *a, *b);
      }
    }
    for (int k = 0; k < std::ssize(formula.outputs); ++k) {
      const int output = formula.outputs[k];
      if (is_late[output] == late && *slots[output] != writer.result_place(k))
        writer.append({Callee::kCopy, writer.result_place(k), {*slots[output]}});
    }
  }
  const std::size_t late_calls = writer.size() - early_calls;
  CallList list = writer.finish(options.may_overlap);
  list.late_calls = late_calls;
  return list;
}

}  // namespace zeroword::formula
