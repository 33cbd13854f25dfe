#include "host/codegen/library/api.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/codegen/library/templates.hpp"

namespace zeroword::field {
namespace {

using F = const Reference&;
using I = const Inputs&;
using L = const codegen::Layout&;

template <auto Member>
const Binding*& binding_at(Functions& functions) {
  return (functions.*Member).binding;
}

Element followed_by(Element first, const Element& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Outputs reduced_by_flint(F f, I in, L layout) {
  const Element halves = followed_by(in.a, in.b);
  Element sums;
  for (std::size_t k = 0; k < halves.size(); k += 2)
    sums.push_back(halves[k] + (halves[k + 1] << layout.width()));
  return {f.scale(sums, layout.r_inverse())};
}

// By the sum of those powers of the root, whose coefficients have that degree and are the start of b.
Outputs sparse_product(F f, I in, int degree, const std::vector<int>& exponents) {
  std::vector<Element> coefficients;
  for (auto next = in.b.begin(); coefficients.size() < exponents.size(); next += degree)
    coefficients.emplace_back(next, next + degree);
  return {f.mul(in.a, f.join(coefficients, exponents))};
}

Outputs compressed_square(F f, I in, L /*layout*/) {
  Element square = f.mul(in.c, in.c);
  for (int k = 0; k < f.degree(); ++k) {
    if (exponent_at(f.degree(), k / 2) % 3 == 0) square[k] = in.c[k];
  }
  return {square};
}

Outputs inverses_of_batch(F f, I in, L /*layout*/) {
  return {followed_by(followed_by(f.inv(in.a), f.inv(in.b)), f.inv(in.c))};
}

template <bool kIsBigEndian>
Outputs reduced_string(F /*f*/, I in, L layout) {
  std::vector<std::uint64_t> bytes;
  for (const Integer& number : {in.a[0], in.b[0]}) append_bytes(bytes, number, (layout.p().bits() + 7) / 8);
  if (kIsBigEndian) std::ranges::reverse(bytes);
  return {{Integer::from_limbs(bytes, 8) % layout.p()}};
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a name, and the member of that name
#define ZEROWORD_FUNCTION(member) .name = #member, .binding = binding_at<&Functions::member>
#define ZEROWORD_GIVES(...) \
  .expected = []([[maybe_unused]] F f, [[maybe_unused]] I in, L) { return Outputs{__VA_ARGS__}; }

std::vector<ApiFunction> api_table() {
  using enum Operand::Kind;
  const Operand r{kElement, "r", true}, a{kElement, "a"}, b{kElement, "b"}, k{kSmall, "k"}, line{kLine, "l"},
      length{kSize, "length"};
  // clang-format off
  return {
      {ZEROWORD_FUNCTION(from_bytes), .operands = {r, {kBytes, "in"}}, .note = "true where the value is below p; elsewhere r = 0",
       .heading = "Both move FP_LANES little-endian values of FP_BYTES bytes each, lane 0 first.", .returns_mask = true},
      {ZEROWORD_FUNCTION(to_bytes), .operands = {{kBytes, "out", true}, a}, .note = "fully reduced"},
      {ZEROWORD_FUNCTION(from_bytes_be), .operands = {r, {kBytes, "in"}}, .heading = "The same, with each value big-endian.",
       .highest = 2, .returns_mask = true, .is_convenience = true},
      {ZEROWORD_FUNCTION(to_bytes_be), .operands = {{kBytes, "out", true}, a}, .highest = 2, .is_convenience = true},
      {ZEROWORD_FUNCTION(reduce_bytes), .operands = {r, {kStrings, "in"}, length}, .expected = reduced_string<false>, .note = "little-endian",
       .heading = "Both reduce FP_LANES values of `length` bytes each modulo p. The length is public, and may be any.", .highest = 1,
       .is_convenience = true},
      {ZEROWORD_FUNCTION(reduce_bytes_be), .operands = {r, {kStrings, "in"}, length}, .expected = reduced_string<true>,
       .note = "big-endian, as in RFC 9380", .highest = 1, .is_convenience = true},
      {ZEROWORD_FUNCTION(set_zero), .operands = {r}, ZEROWORD_GIVES(f.zero()), .heading = "Constants."},
      {ZEROWORD_FUNCTION(set_one), .operands = {r}, ZEROWORD_GIVES(f.one())},
      {ZEROWORD_FUNCTION(set_small), .operands = {r, k}, ZEROWORD_GIVES(f.scale(f.one(), in.small)), .highest = 2},
      {ZEROWORD_FUNCTION(add), .operands = {r, a, b}, ZEROWORD_GIVES(f.add(in.a, in.b)), .heading = "Arithmetic."},
      {ZEROWORD_FUNCTION(sub), .operands = {r, a, b}, ZEROWORD_GIVES(f.sub(in.a, in.b))},
      {ZEROWORD_FUNCTION(neg), .operands = {r, a}, ZEROWORD_GIVES(f.scale(in.a, -1))},
      {ZEROWORD_FUNCTION(half), .operands = {r, a}, ZEROWORD_GIVES(f.half(in.a))},
      {ZEROWORD_FUNCTION(conjugate), .operands = {r, a}, ZEROWORD_GIVES(f.frobenius(in.a, f.degree() / 2)),
       .note = "re - im*i; in a field of degree d, a^(p^(d/2))", .lowest = 2},
      {ZEROWORD_FUNCTION(mul), .operands = {r, a, b}, ZEROWORD_GIVES(f.mul(in.a, in.b))},
      {ZEROWORD_FUNCTION(mul_small), .operands = {r, a, k}, ZEROWORD_GIVES(f.scale(in.a, in.small))},
      {ZEROWORD_FUNCTION(sqr), .operands = {r, a}, ZEROWORD_GIVES(f.mul(in.a, in.a))},
      {ZEROWORD_FUNCTION(sop), .operands = {r, {kPair, "a"}, {kPair, "b"}}, ZEROWORD_GIVES(f.mul(f.add(in.a, in.c), in.b)),
       .note = "a[0]*b[0] + a[1]*b[1]; in Fp with one reduction", .highest = 2},
      {ZEROWORD_FUNCTION(inv), .operands = {r, a}, ZEROWORD_GIVES(f.inv(in.a)), .note = "0 gives 0"},
      {ZEROWORD_FUNCTION(inv_batch), .operands = {{kBatch, "r", true}, {kBatch, "a"}, {kSize, "count"}}, .expected = inverses_of_batch,
       .heading = "r[k] = 1/a[k] for k < count, with three products each and one inversion in all. 0 gives 0. The count is public.\n"
                  " * r is apart from a, or is a: that takes an inversion for every 32 elements of Fp, or 16 of Fp2.",
       .highest = 2, .is_convenience = true},
      {ZEROWORD_FUNCTION(pow), .operands = {r, a, {kExponents, "exponents"}, length}, ZEROWORD_GIVES(f.pow(in.a, in.exponent)),
       .heading = "There are FP_LANES little-endian exponents of `length` bytes each. The length is public. 0^0 is 1.",
       .highest = 2, .is_slow = true},
      {ZEROWORD_FUNCTION(pow_vartime), .operands = {r, a, {kSharedExponent, "exponent"}, length}, ZEROWORD_GIVES(f.pow(in.a, in.shared_exponent)),
       .heading = "One little-endian exponent for all lanes. The time shows the exponent, which must be public, and nothing of a.",
       .highest = 2, .is_slow = true, .is_convenience = true},
      {ZEROWORD_FUNCTION(sqrt), .operands = {r, a}, ZEROWORD_GIVES(f.sqrt(in.a).value_or(f.zero()), f.legendre(in.a) >= 0),
       .note = "the even root; true where one exists, elsewhere r = 0", .heading = "Squares.", .highest = 2, .returns_mask = true,
       .is_slow = true},
      {ZEROWORD_FUNCTION(is_square), .operands = {a}, ZEROWORD_GIVES({}, f.legendre(in.a) >= 0), .note = "0 is a square",
       .highest = 2, .returns_mask = true, .is_slow = true},
      {ZEROWORD_FUNCTION(legendre), .operands = {{kSymbols, "symbols", true}, a}, ZEROWORD_GIVES({}, f.legendre(in.a)),
       .note = "FP_LANES values of -1, 0 or 1", .highest = 2, .is_slow = true},
      {ZEROWORD_FUNCTION(is_zero), .operands = {a}, ZEROWORD_GIVES({}, in.a == f.zero()), .heading = "Masks.", .returns_mask = true},
      {ZEROWORD_FUNCTION(is_one), .operands = {a}, ZEROWORD_GIVES({}, in.a == f.one()), .highest = 2, .returns_mask = true},
      {ZEROWORD_FUNCTION(is_equal), .operands = {a, b}, ZEROWORD_GIVES({}, in.a == in.b), .returns_mask = true},
      {ZEROWORD_FUNCTION(select), .operands = {r, a, b, {kMask, "take_b"}}, ZEROWORD_GIVES(in.mask ? in.b : in.a),
       .note = "b where true, else a"},
      {ZEROWORD_FUNCTION(cswap), .operands = {{kElement, "a", true}, {kElement, "b", true}, {kMask, "swap"}},
       ZEROWORD_GIVES(in.mask ? followed_by(in.b, in.a) : followed_by(in.a, in.b)), .highest = 2},
      {ZEROWORD_FUNCTION(reduce), .operands = {r, {kWide, "a"}}, .expected = reduced_by_flint,
       .note = "a/R mod p, for a < p*2^(FP_LIMBS*FP_RADIX)", .heading = "These two are about the limbs themselves.", .highest = 2},
      {ZEROWORD_FUNCTION(canonical), .operands = {r, a}, ZEROWORD_GIVES(in.a), .note = "the same element, with limbs below p", .highest = 2},
      {ZEROWORD_FUNCTION(unpack), .operands = {r, {kStridedBytes, "in"}, {kSize, "stride"}}, .note = "for values below p",
       .heading = "From and to FP_BYTES bytes in each lane, with no change of form: the limbs hold the value itself. The lanes'\n"
                  " * bytes start `stride` apart.", .highest = 1},
      {ZEROWORD_FUNCTION(pack), .operands = {{kStridedBytes, "out", true}, a, {kSize, "stride"}}, .note = "fully reduced", .highest = 1},

      {ZEROWORD_FUNCTION(mul_fp), .operands = {r, a, {kFactor, "k"}}, ZEROWORD_GIVES(f.scale(in.a, in.b[0])), .lowest = 2, .needs_tower = true},
      {ZEROWORD_FUNCTION(mul_nonresidue), .operands = {r, a}, ZEROWORD_GIVES(f.mul(in.a, f.root())),
       .note = "a*xi; in a field above, by its root", .lowest = 2, .highest = 8, .needs_tower = true},
      {ZEROWORD_FUNCTION(frobenius), .operands = {r, a, k}, ZEROWORD_GIVES(f.frobenius(in.a, static_cast<int>(in.small % f.degree()))),
       .note = "a^(p^k); k is public", .lowest = 4},
      {ZEROWORD_FUNCTION(mul_sparse), .operands = {r, a, {kSparse, "b"}},
       ZEROWORD_GIVES(sparse_product(f, in, degree_below(f.degree()), f.degree() == 6 ? std::vector{0, 1} : std::vector{0})),
       .heading = "By an element whose last coefficient is 0. b holds the others, and is no part of r.", .lowest = 4, .highest = 8},
      {ZEROWORD_FUNCTION(mul_line_d), .operands = {r, a, line}, ZEROWORD_GIVES(sparse_product(f, in, f.degree() / 6, {0, 1, 3})),
       .heading = "With z the field's root: by a line of Miller's algorithm on a twist of type D, l[0] + l[1]*z + l[2]*z^3,\n"
                  " * or on one of type M, l[0] + l[1]*z^2 + l[2]*z^3. The line is no part of r.", .lowest = 12},
      {ZEROWORD_FUNCTION(mul_line_m), .operands = {r, a, line}, ZEROWORD_GIVES(sparse_product(f, in, f.degree() / 6, {0, 2, 3})), .lowest = 12},
      {ZEROWORD_FUNCTION(cyclotomic_sqr), .operands = {r, a}, ZEROWORD_GIVES(f.mul(in.c, in.c)),
       .heading = "The square of an a with a^(q^2 - q + 1) = 1, where q = p^(d/6).", .lowest = 12, .is_cyclotomic = true},
      {ZEROWORD_FUNCTION(compressed_sqr), .operands = {r, a}, .expected = compressed_square,
       .heading = "Karabina's compressed square: the same, but the coefficients of 1 and z^3 are those of a, and do not affect\n"
                  " * the others.", .lowest = 12, .is_cyclotomic = true},
  };
  // clang-format on
}

#undef ZEROWORD_FUNCTION
#undef ZEROWORD_GIVES

}  // namespace

int Operand::numbers(int degree) const {
  const std::array counts{degree,    degree, 2 * degree, 2 * degree, 1, degree - degree_below(degree),
                          degree / 2};
  return kind <= kLine ? counts.at(kind) : 0;
}

int ApiFunction::slot_of(const Operand& operand) const {
  if (operand.name == "a") return is_cyclotomic ? 2 : 0;
  return operand.name == "r" ? 3 : 1;
}

std::string ApiFunction::symbol(int degree) const {
  return fmt::format("fp{}_{}", degree == 1 ? "" : std::to_string(degree), name);
}

std::string ApiFunction::operation(int degree) const {
  std::string text = degree == 1 ? std::string(name) : symbol(degree);
  std::ranges::replace(text, '_', '-');
  return text;
}

std::span<const ApiFunction> api() {
  static const std::vector<ApiFunction> table = api_table();
  return table;
}

std::string field_name(const Plan& plan, int degree) {
  return degree == 1 ? plan.name : plan.name + std::to_string(degree);
}

std::string type_of(const Plan& plan, const Operand& operand, int degree) {
  using enum Operand::Kind;
  if (operand.kind == kWide) return field_name(plan, degree) + "_wide_t";
  if (operand.kind == kMask) return plan.name + "_mask";
  if (operand.kind >= kSymbols)
    return operand.kind == kSymbols ? "int32_t" : operand.kind == kSmall ? "uint32_t" : "size_t";
  if (operand.kind >= kBytes) return "uint8_t";
  const std::array degrees{degree, degree, degree, degree, 1, degree_below(degree), degree / 6};
  return field_name(plan, degrees.at(operand.kind)) + "_t";
}

std::string_view linkage_of(const Plan& plan) {
  return plan.is_for_gpu() ? "static __device__ __noinline__ " : "";
}

std::string declarations_text(const Plan& plan, int degree, bool of_tower) {
  std::string text;
  for (const ApiFunction& function : api()) {
    if (!function.is_in(degree, of_tower) || (of_tower && degree == 2 && !function.needs_tower)) continue;
    const bool is_explained = function.lowest > 2 || function.lowest == degree;
    if (!function.heading.empty())
      text += is_explained ? fmt::format("\n/* {} */\n", fill_text(function.heading, plan.name, {})) : "\n";
    std::vector<std::string> parameters;
    for (const Operand& operand : function.operands) {
      const bool is_pointer = operand.kind < Operand::kSmall;
      parameters.push_back(fmt::format("{}{} {}{}", is_pointer && !operand.is_written ? "const " : "",
                                       type_of(plan, operand, degree), is_pointer ? "*" : "", operand.name));
    }
    text +=
        fmt::format("{}{} {}_{}({});", linkage_of(plan), function.returns_mask ? plan.name + "_mask" : "void",
                    field_name(plan, degree), function.name, fmt::join(parameters, ", "));
    text += is_explained && !function.note.empty()
                ? fmt::format(" /* {} */\n", fill_text(function.note, plan.name, {}))
                : "\n";
  }
  return text;
}

}  // namespace zeroword::field
