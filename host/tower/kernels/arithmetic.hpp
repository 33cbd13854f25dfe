// The steps of a tower's kernels, with the recipe that suits the way the target moves its carries.
#pragma once

#include <utility>
#include <vector>

#include "host/kernels/recipes/field.hpp"

namespace zeroword::tower {

using Multiples = std::vector<std::pair<int, kernels::Wide>>;

// Σ factor·number modulo the radix to the power of `size`. A negative sum is thus in two's complement.
kernels::Wide wrapped_sum(kernels::Steps& steps, const kernels::Layout& layout, const Multiples& terms,
                          int size);

kernels::Wide whole_product(kernels::Steps& steps, const kernels::Layout& layout, const kernels::Wide& a,
                            const kernels::Wide& b);

// Numbers that are congruent to t/R and to Σ a·b/R. They exceed 2p where the sum can reach p·R.
kernels::Wide divided_by_r(kernels::Steps& steps, const kernels::Layout& layout, kernels::Wide t);
kernels::Wide merged_sum(kernels::Steps& steps, const kernels::Layout& layout, kernels::Terms terms);

// The same residue, at most shrunk_bound(), which is little more than p and below the element limit or 2p.
kernels::Wide shrink(kernels::Steps& steps, const kernels::Layout& layout, kernels::Wide number);
Integer shrunk_bound(const kernels::Layout& layout, const Integer& max);
// The same residue as an element, by one subtraction where that is enough.
kernels::Wide shrink_to_element(kernels::Steps& steps, const kernels::Layout& layout, kernels::Wide number);

}  // namespace zeroword::tower
