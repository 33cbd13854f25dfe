// prime + radix → Layout → recipe → steps → lowering → Function.
#pragma once

#include "host/kernels/layout.hpp"
#include "host/kernels/operation.hpp"
#include "host/kernels/program/program.hpp"
#include "host/kernels/recipes/recipe.hpp"
#include "host/kernels/targets/target.hpp"

namespace zeroword::kernels {

// Throws InputError where p is too large for a kernel.
void require_kernel_size(const Integer& p);

// Why the recipe cannot serve this layout on this target, or nothing where it can.
std::optional<std::string> misfit_on(const Target& target, const Recipe& recipe, const Layout& layout);

// The layout is in the target's radix. Works for every target on every processor. Throws InputError where
// the recipe does not fit the prime, and Error where a bound cannot be proved.
Function generate(const Layout& layout, const Operation& operation, const Recipe& recipe,
                  const Target& target);

}  // namespace zeroword::kernels
