#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace zeroword::cli {

// Whether writing there would destroy a regular file that is neither empty nor, by its text, ours.
bool is_foreign_file(const std::filesystem::path& path, bool (*is_ours)(std::string_view text));

// Writes a file so that a failure leaves an older one as it was. A link, a device, a pipe, or a file in a
// folder that takes no new one, is written in place. Returns 0, or the errno of the failure.
int write_whole_file(const std::filesystem::path& path, const std::string& text);

}  // namespace zeroword::cli
