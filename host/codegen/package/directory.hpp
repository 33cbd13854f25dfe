// Puts a library's files into a directory without harming what else is there. The first line of each file
// gets a checksum, by which a later run tells whether it was edited.
#pragma once

#include <filesystem>
#include <span>

#include "host/codegen/library/sources.hpp"

namespace zeroword::package {

// Throws InputError where a library of that name would replace anything but an unedited one of the same
// prime. write_library checks again; this spares the wait for the files.
void require_room(const std::filesystem::path& directory, const std::string& name, const Integer& p);

// Creates the directory where needed, and removes what is left of an earlier library of this name, also what
// `make` built from it. No file is replaced until all are written. Throws InputError as require_room does,
// unless `force`, and Error where it cannot write.
void write_library(const std::filesystem::path& directory, const std::string& name, const Integer& p,
                   std::span<const field::SourceFile> files, bool force = false);

// Takes the CMake file out of `files` where the directory has one that no library brought, and says so. That
// is some project's own, which even --force must not replace.
bool yield_to_project(const std::filesystem::path& directory, std::vector<field::SourceFile>& files);

}  // namespace zeroword::package
