// Puts a library's files into a directory without harming what else is there.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "host/field/sources.hpp"

namespace zeroword::field {

// Throws InputError where the library would replace a file that is not from an earlier one of its name.
void require_room(const std::filesystem::path& directory, const Plan& plan);
void require_room(const std::filesystem::path& directory, const std::string& name,
                  std::span<const std::string> files);

// Creates the directory where needed. No file is replaced until all are written. Throws Error where it cannot
// write.
void write_library(const std::filesystem::path& directory, const std::string& name,
                   std::span<const SourceFile> files);

}  // namespace zeroword::field
