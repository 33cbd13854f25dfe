// Whom a listening server lets in, and how much of it they may use.
#pragma once

#include <chrono>
#include <optional>

#include "server/guard/log.hpp"
#include "server/guard/tls.hpp"
#include "server/guard/tokens.hpp"

namespace zeroword::guard {

struct Policy {
  std::optional<TlsIdentity> tls;
  Tokens tokens;  // without any, every caller has the full role
  Log log;
  int max_calls = 256;              // open at once, streams included
  int max_buffer_mebibytes = 1024;  // that gRPC holds for all connections
  std::chrono::seconds stall{300};  // that a caller may leave a message unread, or a connection unused
  std::chrono::seconds grace{3};    // for open calls, once the server is stopping
};

}  // namespace zeroword::guard
