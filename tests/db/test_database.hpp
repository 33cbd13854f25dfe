// Real PostgreSQL servers in temporary directories.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>

#include "db/database.hpp"

namespace zeroword::test {

// In memory where there is room, since a disk takes seconds to flush and to delete a cluster.
std::filesystem::path quick_temporary_directory();

// A data directory, whose private server is stopped and which is removed at the end.
class TemporaryHome {
 public:
  explicit TemporaryHome(const std::string& name = "home",
                         const std::filesystem::path& place = quick_temporary_directory());
  TemporaryHome(const TemporaryHome&) = delete;
  TemporaryHome& operator=(const TemporaryHome&) = delete;
  ~TemporaryHome();

  const std::filesystem::path& path() const { return path_; }
  DatabaseAddress address() const { return {"", path_}; }
  pid_t server_process() const;

 private:
  std::filesystem::path path_;
};

// An empty database on a server that the tests of one program share.
DatabaseAddress fresh_database();

// The first value of a statement's result.
std::string ask(const DatabaseAddress& address, const std::string& statement);

// The message of the exception that `action` throws; empty where it throws none.
std::string error_of(const std::function<void()>& action);

// Whether the condition comes to hold within half a minute.
bool soon(const std::function<bool()>& condition);

}  // namespace zeroword::test
