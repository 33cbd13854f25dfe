#pragma once

#include <string>

#include "cli/options.hpp"

namespace zeroword::cli {

// Throws InputError where the file cannot be read, or is too large for a message.
std::string read_certificate(const std::string& path);
// To the file that --certificate names. Throws InputError where that holds anything but a certificate and
// --force is not given, and Error where it cannot be written.
void write_certificate(const Arguments& arguments, const std::string& text);

}  // namespace zeroword::cli
