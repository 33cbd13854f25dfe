// The catalogue to and from an archive in pg_dump's custom format. Neither direction migrates the schema.
#pragma once

#include <filesystem>

#include "db/archive.hpp"
#include "db/database.hpp"

namespace zeroword {

// One snapshot, whatever runs meanwhile, which is read back before it takes the file's place. Without
// `force`, throws InputError where the file holds anything that the snapshot does not.
Inventory back_up(const DatabaseAddress& address, const std::filesystem::path& file, bool force);

// All or nothing. Throws InputError, having changed nothing, where the database's catalogue holds anything,
// or the file is no backup that this release can read.
void restore(const DatabaseAddress& address, const std::filesystem::path& file);

}  // namespace zeroword
