#include "server/rpc/resume_token.hpp"

#include <fmt/core.h>

#include <sstream>

#include "host/base/errors.hpp"
#include "server/rpc/tokens.hpp"

namespace zeroword::rpc {
namespace {

Tokens tokens_of_watch(JobId job) { return Tokens(fmt::format("watch {}:", job), "resume_token"); }

}  // namespace

std::string resume_token(JobId job, const ResultPosition& position) {
  return tokens_of_watch(job).seal(fmt::format("{} {} {} {}", state_name(position.state),
                                               position.limit.value_or(0), position.left,
                                               position.page_token));
}

ResultPosition resumed_position(JobId job, const std::string& token) {
  std::istringstream words(tokens_of_watch(job).open(token));
  ResultPosition position;
  std::string state;
  std::uint64_t limit = 0;
  if (!(words >> state >> limit >> position.left)) throw InputError("resume_token is damaged");
  words >> position.page_token;
  if (limit > 0) position.limit = limit;
  for (const JobState known :
       {JobState::running, JobState::interrupted, JobState::stopped, JobState::cancelled, JobState::failed}) {
    if (state_name(known) == state) position.state = known;
  }
  return position;
}

}  // namespace zeroword::rpc
