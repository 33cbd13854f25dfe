#pragma once

#include <filesystem>
#include <string>

namespace zeroword::cli {

// Writes a file so that a failure leaves an older one as it was. A link, a device, a pipe, or a file in a
// folder that takes no new one, is written in place. Returns 0, or the errno of the failure.
int write_whole_file(const std::filesystem::path& path, const std::string& text);

}  // namespace zeroword::cli
