// Numbers as programs print them, which are not expressions. Each function gives nothing for ASCII text of
// another kind, and throws InputError for text of its own kind that is ambiguous.
#pragma once

#include <optional>
#include <string_view>

#include "host/number/integer.hpp"

namespace zeroword {

// Hexadecimal without a prefix, or in groups: "12AC0E7A06", "0x12 ac0e7a06", "12:ac:0e".
std::optional<Integer> read_hex_dump(std::string_view text);

// A factorisation from Magma, GP, SymPy or Sage, or an array of limbs, lowest first.
std::optional<Integer> read_bracketed_list(std::string_view text);

}  // namespace zeroword
