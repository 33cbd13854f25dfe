// Which versions of PostgreSQL's programs there are: in /usr/lib/postgresql, and then along PATH.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace zeroword {

// For each major version, the first folder that has this program.
std::map<int, std::filesystem::path> installations_of(const std::string& program);

// The folder with initdb and postgres of this major version. For 0, those for a new database: the system's
// newest, or else the newest in PATH. Throws an Error that names the remedy.
std::filesystem::path find_server_programs(int version = 0);

}  // namespace zeroword
