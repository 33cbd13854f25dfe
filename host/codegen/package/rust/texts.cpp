#include "host/codegen/package/rust/texts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/codegen/library/addition_chain.hpp"
#include "host/codegen/library/division_steps.hpp"
#include "host/codegen/library/initialiser.hpp"

namespace zeroword::package::rust {
namespace {

// For each fold that takes a product below 2p, the limbs of what lies above the bits of p.
std::vector<int> fold_lengths(const codegen::Layout& layout) {
  const int bits = layout.p().bits();
  const Integer& limit = layout.element_limit();
  std::vector<int> lengths;
  // One factor may be any word.
  for (Integer max = (std::max(limit, power_of_two(64)) - 1) * (limit - 1); max >= layout.p() * 2;) {
    const Integer high = max >> bits;
    lengths.push_back((high.bits() + 63) / 64);
    max = power_of_two(bits) - 1 + high * layout.c();
  }
  return lengths;
}

// Let p = m·B − c with B the weight of the top limb, and t the sum of two top limbs, so that the whole sum s
// lies in [t·B, (t + 2)·B). With k = ⌊t·factor/2^shift⌋ ≤ t/m, s − k·p is not negative. It is below 2p for
// k ≥ 2 since s < 4p, and else where t − k·m ≤ 2m − 3, since 3c < B.
std::string quotient_estimate(const codegen::Layout& layout) {
  constexpr int kMostBits = 60;  // of m and c, so that no product by them or by t overflows
  const int low_bits = layout.width() - 64;
  const Integer m = (layout.p() >> low_bits) + 1, c = (m << low_bits) - layout.p();
  if (low_bits == 0 || !layout.is_lazy() || m.bits() > kMostBits || c.bits() > kMostBits) return "None";
  for (const int factor : {1, 3}) {
    const int shift = (m * factor - 1).bits();
    const auto fits = [&](int k) {
      return (power_of_two(shift) * (k + 1) - 1) / factor - m * k <= m * 2 - 3;
    };
    if (fits(0) && fits(1)) return fmt::format("Some(({}, {}))", factor, shift);
  }
  return "None";
}

field::Values chain_values(const Integer& exponent) {
  const field::AdditionChain chain = field::addition_chain(exponent);
  std::vector<std::string> steps;
  steps.reserve(chain.steps.size());
  for (const field::ChainStep& step : chain.steps) {
    steps.push_back(fmt::format("({}, {}, {}, {})", step.to, step.from, step.squarings,
                                step.factor < 0 ? "None" : fmt::format("Some({})", step.factor)));
  }
  return {{"ROOT_CHAIN", field::initialiser(steps, 4, "    ")},
          {"ROOT_SLOTS", std::to_string(chain.slots())}};
}

}  // namespace

std::string filled(std::string_view file, const field::Values& values) {
  static const std::map<std::string_view, std::string_view> texts{
#include "rust_templates.inc"
  };
  // A crate is a namespace, so nothing in it takes the field's name.
  return field::fill_text(texts.at(file), "fp", values);
}

bool is_keyword(std::string_view word) {
  // Of every edition, with the reserved ones.
  static const std::set<std::string_view> keywords{
      "Self",     "abstract", "as",     "async",   "await",    "become", "box",    "break", "const",
      "continue", "crate",    "do",     "dyn",     "else",     "enum",   "extern", "false", "final",
      "fn",       "for",      "gen",    "if",      "impl",     "in",     "let",    "loop",  "macro",
      "match",    "mod",      "move",   "mut",     "override", "priv",   "pub",    "ref",   "return",
      "self",     "static",   "struct", "super",   "trait",    "true",   "try",    "type",  "typeof",
      "unsafe",   "unsized",  "use",    "virtual", "where",    "while",  "yield"};
  return keywords.contains(word);
}

std::string identifier_for(const std::string& word) {
  if (word == "self" || word == "Self" || word == "super" || word == "crate" || word == "_") return "";
  return is_keyword(word) ? "r#" + word : word;
}

std::string limbs_literal(const Integer& value, int count) {
  return fmt::format("[{}\n]", field::limbs_initialiser(value, 64, count));
}

std::string raw_literal(const codegen::Layout& layout, const Integer& value) {
  return fmt::format("Fp::from_limbs({})", limbs_literal(value % layout.p(), layout.size()));
}

std::string element_literal(const codegen::Layout& layout, const Integer& value) {
  return raw_literal(layout, value << layout.r_bits());
}

field::Values constant_values(const codegen::Layout& layout) {
  constexpr int kDigitBits = 60;
  constexpr int kMostShortLimbs = 6;  // inline assembler has 13 registers on x86-64
  const Integer& p = layout.p();
  const int limbs = layout.size(), digits = (p.bits() - 1) / kDigitBits + 1,
            two_adicity = (p - 1).trailing_zeros();
  const Integer q = (p - 1) >> two_adicity, nonresidue = layout.nonresidue() % p;
  std::vector<std::string> higher_limbs;
  for (int i = 1; i < limbs && limbs <= kMostShortLimbs; ++i)
    higher_limbs.push_back(fmt::format("x{0} y{0} {0}", i));
  field::Values values{
      {"IS_SHORT", fmt::format("{}", limbs <= kMostShortLimbs)},
      {"HIGHER_LIMBS", fmt::format("{}", fmt::join(higher_limbs, ", "))},
      {"BITS", std::to_string(p.bits())},
      {"LIMBS", std::to_string(limbs)},
      {"NONRESIDUE", std::to_string(layout.nonresidue())},
      {"IS_PLAIN", fmt::format("{}", layout.is_plain())},
      {"IS_LAZY", fmt::format("{}", layout.is_lazy())},
      {"R", layout.is_plain() ? "1" : fmt::format("2^{}", layout.r_bits())},
      {"P", limbs_literal(p, limbs)},
      {"LIMIT", limbs_literal(layout.element_limit(), limbs)},
      {"MINUS_LIMIT", limbs_literal(power_of_two(layout.width()) - layout.element_limit(), limbs)},
      {"QUOTIENT", quotient_estimate(layout)},
      {"MODULUS", fmt::format("[{}\n]", field::limbs_initialiser(p, 8, (p.bits() + 7) / 8))},
      {"MU", fmt::format("{:#x}", layout.mu())},
      {"R1", element_literal(layout, 1)},
      {"R2", element_literal(layout, power_of_two(layout.r_bits()))},
      {"CHUNK_FACTOR", element_literal(layout, power_of_two(64 * std::max(1, limbs - 1)))},
      {"C", layout.is_plain() ? limbs_literal(layout.c(), (layout.c().bits() + 63) / 64) : "[]"},
      {"FOLDS", layout.is_plain() ? fmt::format("{}", fmt::join(fold_lengths(layout), ", ")) : ""},
      {"DIGITS", std::to_string(digits)},
      {"P_DIGITS", field::signed_digits_initialiser(p, kDigitBits, digits)},
      {"INVERSE_FACTOR",
       raw_literal(layout, power_of_two(kDigitBits * (digits - 1)).inverse_mod(p) << (3 * layout.r_bits()))},
      // R is a square, and 2 is none where p is 3 or 5 modulo 8.
      {"FIRST_TURNS", (p + 2) % 8 > 4 ? "2" : "0"},
      {"TWO_ADICITY", std::to_string(two_adicity)},
      {"ROOT_OF_UNITY", element_literal(layout, nonresidue.pow_mod(q, p))},
      {"NONRESIDUE_POWER", element_literal(layout, nonresidue.pow_mod(q >> 1, p))}};
  values.merge(chain_values(q >> 1));
  return values;
}

}  // namespace zeroword::package::rust
