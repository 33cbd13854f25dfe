#pragma once

#include <span>
#include <string_view>

#include "db/connection.hpp"

namespace zeroword {

// The files of db/migrations, in order. A database that has had the first n is at version n.
std::span<const std::string_view> released_migrations();

// Applies the migrations that the database lacks, all or none, and writes nothing where it lacks none.
// Safe in several processes at once. Throws Error, having changed nothing, where it has had more.
void migrate(Connection& connection, std::span<const std::string_view> migrations = released_migrations());

}  // namespace zeroword
