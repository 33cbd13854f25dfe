#pragma once

#include <string>
#include <string_view>

namespace zeroword {

// Throws an InputError for anything but a libpq URL or connection string. The message never quotes it, since
// it may hold a password; nor do libpq's later messages about one that passes.
void check_url(const std::string& url);

// Text as a part of a URL.
std::string percent_encoded(std::string_view text);

}  // namespace zeroword
