// What both ends of a connection agree on.
#pragma once

#include <string>
#include <string_view>

namespace zeroword::rpc {

inline constexpr int kLargestMessage = 16 << 20;
// A client pings this often during a call, so that a server that vanishes is noticed.
inline constexpr int kPingMilliseconds = 20'000;

std::string_view version();

// `text` with '?' for each byte that is not UTF-8, since protobuf rejects a whole message for one.
std::string utf8(std::string_view text);

// gRPC and protobuf log to stderr what they also return as errors. $GRPC_VERBOSITY keeps their logs.
void silence_library_logs();

}  // namespace zeroword::rpc
