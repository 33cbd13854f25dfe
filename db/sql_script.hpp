// SQL on its way from one of PostgreSQL's programs to psql, in a file without a name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/base/descriptor.hpp"

namespace zeroword {

class SqlScript {
 public:
  explicit SqlScript(const std::filesystem::path& folder);

  // Holds for our children too.
  std::string path() const;
  // Makes a comment of this line, where it comes before any data.
  void leave_out(const std::string& statement) const;
  // For psql to run it, up to the first error.
  std::vector<std::string> psql_arguments(const std::string& database_argument) const;

 private:
  Descriptor file_;
};

}  // namespace zeroword
