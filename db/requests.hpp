// The answers to calls that carried a request id, kept for a day so that a retry need not act again.
#pragma once

#include <optional>
#include <string>

#include "db/connection.hpp"

namespace zeroword {

// Both are text, which the store does not look into.
struct AnsweredRequest {
  std::string fingerprint;
  std::string answer;
};

std::optional<AnsweredRequest> find_request(Connection& connection, const std::string& id);
// False, with nothing changed, where the id has an answer already. Waits for a transaction that is giving
// it one.
bool record_request(Connection& connection, const std::string& id, const AnsweredRequest& request);

}  // namespace zeroword
