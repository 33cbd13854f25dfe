#pragma once

#include <string>

namespace zeroword::guard {

// Who may have access to a file.
enum class Readers { kOwner, kGroup, kAnyone };

// The text of a small file or pipe. Throws an InputError that names `source`, a flag or a variable. A path
// that cannot be opened is not quoted, since it may be the secret itself, given by mistake.
std::string read_secret_file(const std::string& path, const std::string& source, Readers readers);

}  // namespace zeroword::guard
