#include "db/sql_script.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "host/base/errors.hpp"

namespace zeroword {

SqlScript::SqlScript(const std::filesystem::path& folder) {
  std::string name = folder / "zeroword-XXXXXX";
  file_ = Descriptor(mkstemp(name.data()));
  if (!file_.valid())
    throw Error(fmt::format("cannot write in {}: {}", folder.string(), std::strerror(errno)));
  unlink(name.c_str());
}

std::string SqlScript::path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

void SqlScript::leave_out(const std::string& statement) const {
  std::ifstream lines(path());
  off_t offset = 0;
  for (std::string line; std::getline(lines, line) && !line.starts_with("COPY ");
       offset += std::ssize(line) + 1) {
    if (line != statement) continue;
    if (pwrite(file_.get(), "--", 2, offset) == 2) return;
    throw Error(fmt::format("cannot write a temporary file: {}", std::strerror(errno)));
  }
}

std::vector<std::string> SqlScript::psql_arguments(const std::string& database_argument) const {
  return {"--no-psqlrc",        "--quiet",          "--set=ON_ERROR_STOP=1",
          "--output=/dev/null", "--file=" + path(), database_argument};
}

}  // namespace zeroword
