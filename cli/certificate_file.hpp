#pragma once

#include <string>

namespace zeroword::cli {

// Throws InputError where the file cannot be read, or is too large for a message.
std::string read_certificate(const std::string& path);
// Throws Error where it cannot be written.
void write_certificate(const std::string& path, const std::string& text);

}  // namespace zeroword::cli
