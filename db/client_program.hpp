// Runs pg_dump and pg_restore against a database, with no password among their arguments.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "db/connection.hpp"
#include "db/database.hpp"
#include "host/base/descriptor.hpp"
#include "host/base/process.hpp"

namespace zeroword {

class ClientPrograms {
 public:
  // Connects, starting the private server where that is the one meant, and leaves the schema as it is.
  explicit ClientPrograms(const DatabaseAddress& address);

  Connection& connection() { return connection_; }
  // The argument that names this database.
  const std::string& database_argument() const { return database_argument_; }
  // Runs the program of the server's version, where that is installed. Throws Interrupted after Ctrl-C.
  ProcessResult run(const std::string& name, std::vector<std::string> arguments);

 private:
  std::string url_;
  Connection connection_;
  Descriptor password_file_;
  std::string database_argument_;
};

}  // namespace zeroword
