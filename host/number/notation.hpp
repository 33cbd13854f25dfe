// Reads numbers as people write them: Sage, Magma, GP, Python, C, LaTeX, HTML and typeset text.
// docs/searching.md lists the forms. Text that cannot be read gives an InputError that names the cause.
// Nothing here tests primality: see host/primality/verify.hpp.
#pragma once

#include <string>
#include <string_view>

#include "host/number/integer.hpp"

namespace zeroword {

inline constexpr int max_number_bits = 16384;
inline constexpr std::size_t max_expression_bytes = 65536;
inline constexpr int max_expression_depth = 64;

struct WrittenNumber {
  Integer value;
  std::string text;   // as it was written
  std::string label;  // the name before "=", or the published name; often empty
  std::string hint;   // how the text may have been damaged, to show should the number not be prime
};

// One number in any notation, or a published name such as "p751".
WrittenNumber read_number(std::string_view text);

// Its value alone, as for `--fixed '17^3*prod(3..13)'`.
Integer parse_number(std::string_view text);

// Whether the next line of a file belongs to the statement, or the comment, that these lines begin.
bool statement_goes_on(std::string_view lines);

}  // namespace zeroword
