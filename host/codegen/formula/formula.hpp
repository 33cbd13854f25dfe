// The field-level intermediate form: a straight-line function over Fp and Fp2, for any prime. It has no
// branch, so every back end takes the same time on every input. README.md maps the back ends.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "host/number/integer.hpp"

namespace zeroword::formula {

// With the operands a and b. Where one lies in Fp and the other in Fp2, the result lies in Fp2.
enum class Op : std::uint8_t {
  kArgument,  // element `index` of all arguments together
  kConstant,  // Formula::constants[index], and in Fp2 the next one too
  kAdd,
  kSub,
  kScale,  // a·(real + imaginary·i). It also takes an element of Fp into Fp2
  kConjugate,
  kMul,
  kSqr,
  kHalf,
  kInvert,  // 0 gives 0
  kSelect,  // b in the lanes of mask `index`, and else a
};

struct Node {
  Op op = Op::kArgument;
  int degree = 1;      // 1 for Fp, 2 for Fp2
  int a = -1, b = -1;  // earlier nodes, or −1
  int index = 0;
  int real = 0, imaginary = 0;

  bool is_linear() const { return op >= Op::kAdd && op <= Op::kConjugate; }
  bool is_product() const { return op == Op::kMul || op == Op::kSqr; }
  auto operator<=>(const Node&) const = default;
};

// A pointer to `count` elements.
struct Parameter {
  std::string name;  // letters, digits and underscores
  int degree = 1;
  int count = 1;
  std::string type;  // in a library called fp, where it is neither fp_t nor fp2_t: "fp12_t"

  int numbers() const { return degree * count; }  // in Fp
};

// How a file groups a function's elements. A shape is an element's degree, or a tuple's shapes in
// parentheses: "(2(11))" is tuple[Fp2, tuple[Fp, Fp]].
struct Signature {
  struct Argument {
    std::string name, shape;
  };
  std::vector<Argument> arguments;
  std::string result;
};

// Its function takes the results, the arguments, and an array of masks if it has any. A result may be the
// same object as any argument of its type, but not as another result.
struct Formula {
  std::string name;
  std::vector<Parameter> results, arguments;
  int masks = 0;
  std::vector<Node> nodes;   // every argument's first, in order; and no other that is unused
  std::vector<int> outputs;  // the node of each element of the results, which has their degree
  std::vector<Integer> constants;
  Signature signature;  // empty where it is from no file

  // For each node, how many nodes and results read it.
  std::vector<int> uses() const;
};

// The numbers in Fp behind all those parameters.
int numbers_of(std::span<const Parameter> parameters);

class Builder;

// An element, by the node that computes it. Its builder outlives it.
struct Term {
  Builder* builder = nullptr;
  int node = 0;
  int degree = 1;  // as written: x − x has the degree of x, though its node is the constant 0

  bool operator==(const Term& other) const { return node == other.node; }
  bool is_zero() const;
};

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator-(Term a);
Term operator*(Term a, Term b);
Term operator*(const Integer& factor, Term a);
Term square(Term a);
// a·(real + imaginary·i)
Term scaled(Term a, int real, int imaginary);
Term conjugate(Term a);
Term half(Term a);
Term inverse(Term a);
Term select(Term a, Term b, int mask);

// Records a formula. Operations with 0 and 1, repeated ones and unused ones are dropped. In a long
// formula the others keep their order, so a builder should put independent products side by side.
class Builder {
 public:
  explicit Builder(std::string name);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Term argument(std::string name, int degree) { return arguments({std::move(name), degree}).front(); }
  std::vector<Term> arguments(Parameter parameter);
  Term constant(const Integer& real, const Integer& imaginary = 0);
  // The callee's operations, on these elements; its results' elements.
  std::vector<Term> call(const Formula& callee, std::span<const Term> arguments);

  void result(std::string name, Term value) { results({std::move(name), value.degree}, {&value, 1}); }
  // Throws Error where an element of Fp2 is given for one of Fp.
  void results(Parameter parameter, std::span<const Term> values);
  Formula finish() &&;

  // What the operators call. `b` is `a` where the operation has one operand.
  Term apply(Node node, Term a, Term b);
  bool is_constant(Term term, int value) const;

 private:
  int append(const Node& node);
  int simplified(Node node);
  int in_degree(int node, int degree);

  Formula formula_;
  std::map<Node, int> recorded_;
  std::map<std::pair<Integer, Integer>, int> constants_;
  int elements_ = 0;  // of the arguments
};

}  // namespace zeroword::formula
