#include "host/codegen/recipes/forms.hpp"

#include <algorithm>

#include "host/codegen/machines/shortlist.hpp"

namespace zeroword::codegen {
namespace {

// The methods with limbs across lanes are all for Montgomery's form.
bool has_plain_form(const Integer& p, int radix, const Target& target) {
  return !target.is_across && is_pseudo_mersenne(p) &&
         !fitting_recipes(Layout(p, radix, Form::kPlain), find_operation("mul"), target).empty();
}

int multiplied_limbs(const Integer& constant, int radix) {
  return static_cast<int>(
      std::ranges::count_if(constant.limbs(radix), [](std::uint64_t limb) { return limb > 1; }));
}

// By the limb products of the two reductions. A tie goes to Montgomery's, which moves the carries only once;
// so do the sizes at which a target loops.
bool folding_is_faster(const Layout& layout, const Target& target) {
  const int n = layout.size(), radix = layout.radix();
  const bool delays_carries = radix < target.register_bits;
  if (n > (target.language == Language::kC ? 16 : delays_carries ? 40 : 48)) return false;
  const Integer& p = layout.p();
  const Integer factor = power_of_two(layout.width()) % p;
  const int second_fold = (layout.c().bits() + radix - 1) / radix;
  const int folds = multiplied_limbs(factor, radix) * (n + second_fold);
  const int quotients =
      n * (layout.is_friendly() ? multiplied_limbs(p + 1, radix) : multiplied_limbs(p, radix) + 1);
  return folds < quotients;
}

}  // namespace

Layout in_form_of(const Recipe& recipe, const Layout& layout) {
  if (!recipe.form || *recipe.form == layout.form() || !is_pseudo_mersenne(layout.p())) return layout;
  return {layout.p(), layout.radix(), *recipe.form, layout.nonresidue()};
}

Layout likeliest_layout(const Integer& p, int radix, const Target& target) {
  const bool is_plain = has_plain_form(p, radix, target) && folding_is_faster(Layout(p, radix), target);
  return {p, radix, is_plain ? Form::kPlain : Form::kMontgomery};
}

std::vector<const Recipe*> shortlist_of_both_forms(const Integer& p, int radix, const Operation& operation,
                                                   const Target& target) {
  const Layout likeliest = likeliest_layout(p, radix, target);
  std::vector<const Recipe*> chosen = shortlist(likeliest, operation, target);
  if (!chosen.front()->form || !has_plain_form(p, radix, target)) return chosen;
  const Layout other(p, radix, likeliest.is_plain() ? Form::kMontgomery : Form::kPlain);
  for (const Recipe* recipe : shortlist(other, operation, target)) chosen.push_back(recipe);
  return chosen;
}

}  // namespace zeroword::codegen
