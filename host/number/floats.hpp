// Whole numbers that a spreadsheet or a data frame wrote as floats.
#pragma once

#include <string>
#include <string_view>

namespace zeroword {

// "248" for "248.0" and "2.48E+02". Any other text stays, as does a float that may have been rounded:
// "2.5E+02" leaves out the units, and a double holds only 15 digits.
std::string without_float_form(std::string_view text);

}  // namespace zeroword
