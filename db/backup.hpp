// The catalogue to and from an archive in pg_dump's custom format. Neither direction migrates the schema.
#pragma once

#include <filesystem>

#include "db/database.hpp"

namespace zeroword {

// One snapshot, whatever runs meanwhile. The file is replaced only by a whole backup.
void back_up(const DatabaseAddress& address, const std::filesystem::path& file);

// All or nothing. Throws InputError, having changed nothing, where the database's catalogue holds anything,
// or the file is no backup that this release can read.
void restore(const DatabaseAddress& address, const std::filesystem::path& file);

}  // namespace zeroword
