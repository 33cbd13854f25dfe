// Request ids (AIP-155): a call that is retried gets its first answer, and does not act again.
#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <string>

#include "db/database.hpp"
#include "db/requests.hpp"

namespace zeroword::rpc {

// Throws InputError.
void validate_request_id(const std::string& id);

AnsweredRequest answered(std::string fingerprint, const google::protobuf::Message& answer);
// Gives `answer` the first one. Throws InputError where the id was that of another request.
void repeat_answer(const AnsweredRequest& first, const std::string& fingerprint,
                   google::protobuf::Message& answer);

// Calls `act`, which fills `answer`, unless `id` has an answer already. An empty id never has, and a call
// that fails leaves none. The answer is recorded after the act, so `act` must bear being done twice in a row.
void act_once(Database& database, const std::string& id, const google::protobuf::Message& request,
              google::protobuf::Message& answer, const std::function<void()>& act);

}  // namespace zeroword::rpc
