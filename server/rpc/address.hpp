#pragma once

#include <string>
#include <string_view>

namespace zeroword::rpc {

struct Address {
  std::string host;  // an IPv6 address keeps its brackets
  int port = 0;

  // "HOST:PORT". Throws an InputError that names `flag`.
  static Address parse(std::string_view text, std::string_view flag);
  std::string text() const { return host + ":" + std::to_string(port); }
  // By its digits alone: a name could resolve to anything.
  bool is_loopback() const;
};

}  // namespace zeroword::rpc
