// Text as HTML. Whatever comes from a user or a server passes through one of these.
#pragma once

#include <string>
#include <string_view>

namespace zeroword::cli {

// Safe in an element and in a quoted attribute.
std::string html_text(std::string_view text);
// The same, with "2^32" raised.
std::string html_prose(std::string_view text);
// "2^384*3^154-1" as mathematics, which may break after each operator.
std::string html_formula(std::string_view expression);
// "41.7" or "12,480": three digits or more.
std::string time_text(double ns);

}  // namespace zeroword::cli
