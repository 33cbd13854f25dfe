#include "cli/output/whole_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>

namespace zeroword::cli {
namespace {

int write_in_place(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  return (file << text).flush() ? 0 : errno;
}

}  // namespace

bool is_foreign_file(const std::filesystem::path& path, bool (*is_ours)(std::string_view text)) {
  constexpr std::uintmax_t largest_of_ours = 256 << 20;
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error || size == 0) return false;
  if (size > largest_of_ours) return true;
  std::string text(size, '\0');
  return !std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)) || !is_ours(text);
}

int write_whole_file(const std::filesystem::path& path, const std::string& text) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status old = fs::symlink_status(path, error);
  const bool is_replaceable = fs::is_regular_file(old) && access(path.c_str(), W_OK) == 0 &&
                              access((path.parent_path() / ".").c_str(), W_OK) == 0;
  if (fs::exists(old) && !is_replaceable) return write_in_place(path, text);

  const fs::path draft = path.string() + "." + std::to_string(getpid()) + ".part";
  int cause = write_in_place(draft, text);
  if (cause == 0) {
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    fs::rename(draft, path, error);
    cause = error.value();
  }
  if (cause != 0) fs::remove(draft, error);
  return cause;
}

}  // namespace zeroword::cli
