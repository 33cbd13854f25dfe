// SearchEvent.resume_token: a place in the results of one job.
#pragma once

#include <string>

#include "server/jobs/watcher.hpp"

namespace zeroword::rpc {

std::string resume_token(JobId job, const ResultPosition& position);
// Throws InputError.
ResultPosition resumed_position(JobId job, const std::string& token);

}  // namespace zeroword::rpc
