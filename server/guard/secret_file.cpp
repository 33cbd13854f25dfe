#include "server/guard/secret_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "host/base/descriptor.hpp"
#include "host/base/errors.hpp"

namespace zeroword::guard {
namespace {

mode_t forbidden_modes(const struct stat& status, Readers readers) {
  if (readers == Readers::kAnyone || !S_ISREG(status.st_mode)) return 0;
  // systemd lends a credential of root's through an access list, which shows as the group's right to read.
  const bool lent = status.st_uid == 0 && status.st_gid == 0 && geteuid() != 0;
  return readers == Readers::kGroup || lent ? 027 : 077;
}

}  // namespace

std::string read_secret_file(const std::string& path, const std::string& source, Readers readers) {
  constexpr std::size_t kLargest = 4 << 20;
  const auto unreadable = [&] {
    return InputError(fmt::format("{}: cannot read the file: {}", source, std::strerror(errno)));
  };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.valid() || fstat(file.get(), &status) != 0) throw unreadable();
  if ((status.st_mode & forbidden_modes(status, readers)) != 0) {
    throw InputError(fmt::format("{}: other users have access to {} (mode {:o}); protect it with chmod 600",
                                 source, path, status.st_mode & 0777));
  }
  std::string text;
  std::array<char, 4096> buffer{};
  while (const ssize_t size = read(file.get(), buffer.data(), buffer.size())) {
    if (size < 0) throw unreadable();
    text.append(buffer.data(), size);
    if (text.size() > kLargest) throw InputError(fmt::format("{}: the file has more than 4 MiB", source));
  }
  return text;
}

}  // namespace zeroword::guard
