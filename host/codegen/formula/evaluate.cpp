#include "host/codegen/formula/evaluate.hpp"

#include "host/codegen/library/reference.hpp"

namespace zeroword::formula {

std::vector<Integer> evaluate(const Formula& formula, const codegen::Layout& layout,
                              std::span<const Integer> arguments, const std::vector<bool>& masks) {
  const field::Reference fp2(layout, 2);
  std::vector<field::Element> values;
  const auto element_at = [&](const Integer* numbers, int degree) {
    return fp2.scale({numbers[0], degree == 2 ? numbers[1] : 0}, 1);
  };
  const auto value_of = [&](const Node& node) -> field::Element {
    switch (node.op) {
      case Op::kArgument: {
        const Integer* numbers = arguments.data();
        arguments = arguments.subspan(node.degree);
        return element_at(numbers, node.degree);
      }
      case Op::kConstant:
        return element_at(&formula.constants[node.index], node.degree);
      case Op::kAdd:
        return fp2.add(values[node.a], values[node.b]);
      case Op::kSub:
        return fp2.sub(values[node.a], values[node.b]);
      case Op::kScale:
        return fp2.mul(values[node.a], {node.real, node.imaginary});
      case Op::kConjugate:
        return fp2.scale({values[node.a][0], -values[node.a][1]}, 1);
      case Op::kMul:
        return fp2.mul(values[node.a], values[node.b]);
      case Op::kSqr:
        return fp2.mul(values[node.a], values[node.a]);
      case Op::kHalf:
        return fp2.half(values[node.a]);
      case Op::kInvert:
        return fp2.inv(values[node.a]);
      case Op::kSelect:
        break;
    }
    return values[masks.at(node.index) ? node.b : node.a];
  };
  values.reserve(formula.nodes.size());
  for (const Node& node : formula.nodes) values.push_back(value_of(node));
  std::vector<Integer> results;
  for (const int output : formula.outputs) {
    results.push_back(values[output][0]);
    if (formula.nodes[output].degree == 2) results.push_back(values[output][1]);
  }
  return results;
}

}  // namespace zeroword::formula
