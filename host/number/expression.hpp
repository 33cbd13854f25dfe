// Evaluates an ASCII expression by recursive descent. From the loosest binding to the tightest:
// << >>, + −, * / and implied products, signs, ^, #. The size of each result is bounded before it is
// computed.
#pragma once

#include <string_view>

#include "host/number/integer.hpp"

namespace zeroword {

// Throws InputError.
Integer evaluate_expression(std::string_view text);

// "0b1011", which would also pass for hexadecimal digits.
bool is_binary_literal(std::string_view text);

[[noreturn]] void refuse_large_number();
[[noreturn]] void refuse_number_or_list(std::string_view text);

}  // namespace zeroword
