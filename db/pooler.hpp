// Advisory locks say who is alive, and imports use a temporary table, so each of our connections needs a
// session of its own. A pooler in transaction or statement mode would pass both on to its next client.
#pragma once

#include <string>

#include "db/connection.hpp"

namespace zeroword {

// Throws InputError where `connection`, a new one to `url`, shares its session. Sets nothing in it.
void require_own_session(Connection& connection, const std::string& url);

}  // namespace zeroword
