// How the owner of a server that was given no token gets in. The server keeps two files in the data
// directory, under servers/HOSTNAME/: ADDRESS.token, for any client of its port, and ADDRESS.socket, on which
// it asks for none. Commands take the socket. Whoever has the port may change between two connections of one
// command, so no check could make it safe to send the token there unasked.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/base/descriptor.hpp"

namespace zeroword::guard {

// The server's side. Its token is new, and so worthless to whoever has the port before or after it.
class OwnerAccess {
 public:
  // Throws Error where the folder cannot be made, or is another user's.
  OwnerAccess();
  OwnerAccess(const OwnerAccess&) = delete;
  OwnerAccess& operator=(const OwnerAccess&) = delete;
  // Removes the files, so it must run while the server still has the port.
  ~OwnerAccess();

  const std::string& token() const { return token_; }
  // Where gRPC is to listen as well.
  std::string socket_uri() const;
  // Names the files after the address, once the server has it, and gives the token's path.
  std::filesystem::path publish(const std::string& address);

 private:
  std::filesystem::path path_;
  Descriptor folder_;
  std::string token_;
  std::string draft_;
  std::vector<std::string> published_;
};

struct OwnerSocket {
  Descriptor folder;  // must stay open as long as the URI is used
  std::string uri;
};

// The socket of a running server with that address: one of this data directory, or else the systemd unit's.
std::optional<OwnerSocket> find_owner_socket(const std::string& address);

}  // namespace zeroword::guard
