// Product trees and evaluation at many points, recorded in a Formula.
#pragma once

#include <span>
#include <vector>

#include "host/workloads/csidh/ctidh/formula.hpp"

namespace zeroword::workloads::csidh {

// The constant coefficient comes first. None is empty.
using Polynomial = std::vector<Term>;

// Of at least one factor, by a balanced tree of Karatsuba's products.
Polynomial product_tree(std::span<const Polynomial> factors);

// f at each point. A Formula records once what two calls with the same points have in common.
std::vector<Term> values_by_horner(const Polynomial& f, std::span<const Term> points);
// The same by Bernstein's scaled remainder trees, which need no division. Each takes at most `width` points.
std::vector<Term> values_by_remainder_trees(const Polynomial& f, std::span<const Term> points, int width);

}  // namespace zeroword::workloads::csidh
