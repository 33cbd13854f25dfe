#include "host/base/paths.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "host/base/errors.hpp"

namespace zeroword {
namespace {

std::filesystem::path path_from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::filesystem::path chosen_data_directory() {
  if (auto own = path_from_environment("ZEROWORD_HOME"); !own.empty()) return absolute(own);
  if (auto xdg = path_from_environment("XDG_DATA_HOME"); xdg.is_absolute()) return xdg / "zeroword";
  if (auto home = path_from_environment("HOME"); !home.empty()) return home / ".local/share/zeroword";
  return {};
}

std::filesystem::path data_directory() {
  std::filesystem::path directory = chosen_data_directory();
  if (directory.empty()) throw Error("there is no data directory: set ZEROWORD_HOME or HOME");
  std::error_code error;
  if (create_directories(directory, error)) permissions(directory, std::filesystem::perms::owner_all, error);
  if (error) {
    throw Error(fmt::format("cannot create the data directory {}: {}; set ZEROWORD_HOME to another",
                            directory.string(), error.message()));
  }
  return directory;
}

}  // namespace zeroword
