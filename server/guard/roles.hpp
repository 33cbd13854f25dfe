#pragma once

#include <string_view>

#include "server/guard/tokens.hpp"

namespace zeroword::guard {

inline constexpr std::string_view kHealthCheck = "/grpc.health.v1.Health/Check";
inline constexpr std::string_view kHealthWatch = "/grpc.health.v1.Health/Watch";

// The least role that may call "/package.Service/Method". What is not listed needs the full one.
Role role_needed(std::string_view method);

}  // namespace zeroword::guard
