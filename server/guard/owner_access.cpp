#include "server/guard/owner_access.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/rand.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/utsname.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "host/base/errors.hpp"
#include "host/base/paths.hpp"

namespace zeroword::guard {
namespace {

// As in packaging/systemd/zeroword.service. Only root and the unit's user can enter it.
constexpr const char* kUnitHome = "/var/lib/zeroword";

// Machines that share a home each have their own loopback.
std::filesystem::path servers_folder(const std::filesystem::path& home) {
  utsname system{};
  uname(&system);
  return home / "servers" / static_cast<const char*>(system.nodename);
}

Descriptor open_folder(const std::filesystem::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW));
}

bool is_own(const Descriptor& folder) {
  struct stat status{};
  return fstat(folder.get(), &status) == 0 && status.st_uid == geteuid();
}

// A socket's path has at most 107 bytes, and this one stays in the folder that was checked.
std::string path_within(const Descriptor& folder, const std::string& name) {
  return fmt::format("/proc/self/fd/{}/{}", folder.get(), name);
}

// A server that was killed has left its socket behind.
bool is_listened_on(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  return connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ||
         errno == EAGAIN;
}

std::string random_token() {
  std::array<unsigned char, 32> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("OpenSSL has no random bytes for a token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Error cannot_keep_token(const std::filesystem::path& folder, const std::string& cause) {
  return Error(fmt::format("cannot keep the server's token in {}: {}; set ZEROWORD_HOME to another folder",
                           folder.string(), cause));
}

}  // namespace

OwnerAccess::OwnerAccess()
    : path_(servers_folder(data_directory())),
      token_(random_token()),
      draft_(fmt::format("{}.part", getpid())) {
  for (const std::filesystem::path& folder : {path_.parent_path(), path_}) {
    if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST)
      throw cannot_keep_token(folder, std::strerror(errno));
    folder_ = open_folder(folder);
    if (!folder_.valid()) throw cannot_keep_token(folder, std::strerror(errno));
    if (!is_own(folder_)) throw cannot_keep_token(folder, "it belongs to another user");
    // The folder's mode is all that guards the socket, and some file systems ignore a change of it.
    struct stat status{};
    if (fchmod(folder_.get(), 0700) != 0 || fstat(folder_.get(), &status) != 0 || (status.st_mode & 077) != 0)
      throw cannot_keep_token(folder, "it cannot be closed to other users");
  }
}

OwnerAccess::~OwnerAccess() {
  unlinkat(folder_.get(), draft_.c_str(), 0);
  for (const std::string& name : published_) unlinkat(folder_.get(), name.c_str(), 0);
}

std::string OwnerAccess::socket_uri() const { return "unix:" + path_within(folder_, draft_); }

std::filesystem::path OwnerAccess::publish(const std::string& address) {
  const auto rename_draft = [&](const std::string& name) {
    if (renameat(folder_.get(), draft_.c_str(), folder_.get(), name.c_str()) != 0)
      throw cannot_keep_token(path_, std::strerror(errno));
    published_.push_back(name);
  };
  rename_draft(address + ".socket");
  const std::string line = token_ + "\n";
  const Descriptor file(openat(folder_.get(), draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file.valid() || write(file.get(), line.data(), line.size()) != std::ssize(line))
    throw cannot_keep_token(path_, std::strerror(errno));
  rename_draft(address + ".token");
  return path_ / published_.back();
}

std::optional<OwnerSocket> find_owner_socket(const std::string& address) {
  for (const std::filesystem::path& home : {chosen_data_directory(), std::filesystem::path(kUnitHome)}) {
    if (home.empty()) continue;
    Descriptor folder = open_folder(servers_folder(home));
    if (!folder.valid() || (home != kUnitHome && !is_own(folder))) continue;
    const std::string path = path_within(folder, address + ".socket");
    if (is_listened_on(path)) return OwnerSocket{std::move(folder), "unix:" + path};
  }
  return std::nullopt;
}

}  // namespace zeroword::guard
