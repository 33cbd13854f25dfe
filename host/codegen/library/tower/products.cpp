#include "host/codegen/library/tower/products.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <set>

#include "host/base/errors.hpp"
#include "host/codegen/library/api.hpp"
#include "host/codegen/library/reference.hpp"
#include "host/codegen/library/templates.hpp"

namespace zeroword::tower {
namespace {

using field::degree_below;
using field::place_of;
using formula::Coefficients;
using formula::Extension;
using formula::Method;

// Measured on Zen 3. Where carries are delayed, every stored sum costs a pass over them, and merging wins by
// a few per cent in Fp6. It loses in the fields above, where lazy reduction also saves a third of the
// reductions.
Method method_for(const field::Plan& plan, std::string_view algorithm, std::string_view symbol) {
  if (algorithm == kPlain || symbol.ends_with("inv")) return Method::kPlain;
  const bool delays_carries = plan.layout.radix() < plan.target->register_bits;
  const bool merges = algorithm == kMerged || (algorithm == kMixed && delays_carries && symbol == "fp6_mul");
  return merges ? Method::kMerged : Method::kLazy;
}

formula::Parameter pointer_to(std::string name, int degree, int elements = 1) {
  return {std::move(name), 2, elements * degree / 2, fmt::format("fp{}_t", degree)};
}

Extension extension_over(int degree, int xi) {
  Extension field{.xi_real = xi};
  for (const int each : degree > 2 ? degrees_up_to(degree) : std::vector<int>())
    field.degrees.push_back(each / degree_below(each));
  return field;
}

class RoutineList {
 public:
  RoutineList(const field::Plan& plan, std::string_view algorithm)
      : plan_(plan), algorithm_(algorithm), fp2_(plan.layout, 2), xi_(fp2_.root()) {}

  void add_field(int degree) {
    using In = const Coefficients&;
    if (degree < 12)
      add(degree, "mul_nonresidue", [](const Extension& field, In a, In) { return field.times_root(a); });
    add_by_terms(degree, "mul_fp", [](formula::Term a, formula::Term k) { return a * k; });
    if (degree == 2) return;
    add_map(degree, "conjugate", degree / 2);
    add_map(degree, "frobenius_1", 1);
    add_map(degree, "frobenius_2", 2);
    add_by_terms(degree, "neg", [](formula::Term a, formula::Term) { return -a; });
    add_by_terms(degree, "half", [](formula::Term a, formula::Term) { return half(a); });
    add(degree, "inv", [](const Extension& field, In a, In) { return field.invert(a); });
    const auto multiply = [](const Extension& field, In a, In b) { return field.multiply(a, b); };
    add(degree, "add", [](const Extension&, In a, In b) { return a + b; }, degree);
    add(degree, "sub", [](const Extension&, In a, In b) { return a - b; }, degree);
    add(degree, "mul", multiply, degree);
    add(degree, "sqr", [](const Extension& field, In a, In) { return field.multiply(a, a); });
    if (degree < 12) {
      return add(degree, "mul_sparse", multiply, degree_below(degree),
                 degree == 6 ? std::vector{0, 1} : std::vector{0});
    }
    add(degree, "mul_line_d", multiply, degree / 6, {0, 1, 3});
    add(degree, "mul_line_m", multiply, degree / 6, {0, 2, 3});
    add(degree, "cyclotomic_sqr",
        [](const Extension& field, In a, In) { return field.square_cyclotomic(a, false); });
    add(degree, "compressed_sqr",
        [](const Extension& field, In a, In) { return field.square_cyclotomic(a, true); });
  }

  std::vector<formula::Routine> routines() && { return std::move(routines_); }

 private:
  using Operation = Coefficients (*)(const Extension&, const Coefficients& a, const Coefficients& b);

  // b points to elements of `second_degree`, unless that is 0: the coefficients of those powers of the root.
  void add(int degree, const char* name, Operation operation, int second_degree = 0,
           const std::vector<int>& exponents = {0}) {
    const std::string symbol = fmt::format("fp{}_{}", degree, name);
    const Method method = method_for(plan_, algorithm_, symbol);
    Extension field = extension_over(degree, static_cast<int>(xi_[0].low_word()));
    field.merges = method == Method::kMerged;
    formula::Builder builder(symbol);
    const Coefficients a = builder.arguments(pointer_to("a", degree));
    Coefficients b(a.size(), builder.constant(0));
    if (second_degree != 0) {
      const Coefficients given =
          builder.arguments(pointer_to("b", second_degree, static_cast<int>(exponents.size())));
      const int count = second_degree / 2;
      for (int k = 0; k < std::ssize(given); ++k)
        b[place_of(degree, exponents[k / count]) + k % count] = given[k];
    }
    builder.results(pointer_to("r", degree), operation(field, a, b));
    routines_.push_back({std::move(builder).finish(), method, symbol});
  }

  // The same for each coefficient. Only mul_fp has a second operand.
  void add_by_terms(int degree, std::string_view name,
                    formula::Term (*operation)(formula::Term, formula::Term)) {
    formula::Builder builder(fmt::format("fp{}_{}", degree, name));
    Coefficients terms = builder.arguments(pointer_to("a", degree));
    const formula::Term factor = name == "mul_fp" ? builder.argument("k", 1) : terms[0];
    for (formula::Term& term : terms) term = operation(term, factor);
    add_plain(builder, degree, terms);
  }

  // With z the field's root and z^n = ξ, the map for q = p^power takes z^e to ξ^⌊e·q/n⌋·z^(e·q mod n).
  void add_map(int degree, std::string_view name, int power) {
    const Integer &p = plan_.layout.p(), q = p.pow(power);
    const int count = degree / 2, remainder = static_cast<int>((q % count).low_word());
    const field::Element step = fp2_.pow(xi_, q / count % (p * p - 1));
    formula::Builder builder(fmt::format("fp{}_{}", degree, name));
    const Coefficients a = builder.arguments(pointer_to("a", degree));
    Coefficients images(count);
    for (int place = 0; place < count; ++place) {
      const int exponent = field::exponent_at(degree, place);
      const field::Element factor =
          fp2_.mul(fp2_.pow(step, exponent), fp2_.pow(xi_, exponent * remainder / count));
      const formula::Term term = power % 2 == 1 ? conjugate(a[place]) : a[place];
      images[place_of(degree, exponent * remainder % count)] =
          factor == field::Element{p - 1, 0} ? -term : term * builder.constant(factor[0], factor[1]);
    }
    add_plain(builder, degree, images);
    routines_.back().is_static = name != "conjugate";
  }

  void add_plain(formula::Builder& builder, int degree, const Coefficients& result) {
    builder.results(pointer_to("r", degree), result);
    const formula::Formula finished = std::move(builder).finish();
    routines_.push_back({finished, Method::kPlain, finished.name});
  }

  const field::Plan& plan_;
  std::string_view algorithm_;
  field::Reference fp2_;
  field::Element xi_;
  std::vector<formula::Routine> routines_;
};

field::Counter frobenius_counter(const field::Part& part, int degree) {
  const auto map = [&](int power) {
    return part.counters.at(fmt::format("fp{}_frobenius_{}", degree, power));
  };
  return [degree, maps = std::array{map(1), map(2)}](std::span<const codegen::Argument> arguments,
                                                     field::Counts& counts) {
    for (std::uint64_t k = arguments.back().value % degree; k > 0; k -= 2 - k % 2)
      maps.at(1 - k % 2)(arguments, counts);
  };
}

}  // namespace

Extension extension_of(const Integer& p, int degree, int nonresidue) {
  return extension_over(degree, field::xi_of(p, nonresidue));
}

std::vector<formula::Routine> tower_routines(const field::Plan& plan, const Choice& choice) {
  RoutineList list(plan, choice.algorithm);
  list.add_field(2);
  for (const int degree : degrees_up_to(choice.degree)) list.add_field(degree);
  return std::move(list).routines();
}

void require_tower_name(const std::string& name) {
  // As int8_t, int16_t, int64_t and char16_t are made.
  static const std::set<std::string_view> taken{"int",   "int1",  "int6", "uint",
                                                "uint1", "uint6", "char", "char1"};
  if (taken.contains(name))
    throw InputError(fmt::format("with a tower, the name {} clashes with a type of the C library", name));
}

field::Part library_part(const field::Plan& plan, const Choice& choice,
                         std::span<const formula::Routine> more) {
  require_tower_name(plan.name);
  std::vector<formula::Routine> routines = tower_routines(plan, choice);
  routines.insert(routines.end(), more.begin(), more.end());
  field::Part part = formula::compile(plan, "tower", routines).part;
  part.flag = fmt::format("--tower {}", choice.degree);
  part.algorithms = fmt::format("tower={}", choice.algorithm);
  part.degrees = degrees_up_to(choice.degree);
  part.declarations =
      field::fill_template("tower.h", plan.name,
                           {{"TOP", std::to_string(choice.degree)},
                            {"ALGORITHM", std::string(choice.algorithm)},
                            {"XI", std::to_string(field::xi_of(plan.layout.p(), plan.layout.nonresidue()))},
                            {"DECLARATIONS", field::declarations_text(plan, 2, true)}});
  for (const int degree : part.degrees) {
    const int below = field::degree_below(degree);
    const field::Values values{{"DEGREE", std::to_string(degree)},
                               {"FIELD", field::field_name(plan, degree)},
                               {"MACRO", field::fill_text(fmt::format("FP{}_", degree), plan.name, {})},
                               {"BASE", field::field_name(plan, below)},
                               {"STEP", std::to_string(degree / below)},
                               {"DECLARATIONS", field::declarations_text(plan, degree, true)}};
    part.declarations += field::fill_template("extension.h", plan.name, values);
    part.functions += field::fill_template("extension.c", plan.name, values);
    part.counters[fmt::format("fp{}_frobenius", degree)] = frobenius_counter(part, degree);
  }
  return part;
}

}  // namespace zeroword::tower
