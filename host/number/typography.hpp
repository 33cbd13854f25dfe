// Turns the typography of LaTeX, HTML and typeset text into ASCII, so that the parser knows one spelling of
// each operator.
#pragma once

#include <string>
#include <string_view>

namespace zeroword {

// "$2^{216} \cdot 3¹³⁷ − 1$" becomes "2^{216} * 3^(137) - 1". Line breaks stay, unless a backslash escapes
// them. Throws InputError for a character or command that has no meaning here.
std::string ascii_mathematics(std::string_view text);

// Blanks out comments ("#", "//", "/* */"), keeping the line breaks.
std::string without_comments(std::string_view text);

}  // namespace zeroword
