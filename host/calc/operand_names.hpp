// What the titles of columns say about the operands of a calculation. docs/library.md lists the names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/calc/calculation.hpp"

namespace zeroword::calc {

bool names_an_operand(std::string_view title, const Calculation& calculation);

// The column of each operand, in the order in which the calculation takes them. Where the names imply no
// order, as in "value,k", it is the written one. Throws InputError where they do not fit, or may mean two
// things.
std::vector<std::size_t> operand_columns(std::span<const std::string> titles, const Calculation& calculation);

}  // namespace zeroword::calc
