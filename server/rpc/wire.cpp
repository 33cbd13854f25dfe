#include "server/rpc/wire.hpp"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

#include <cstdlib>

#include "host/base/unicode.hpp"

namespace zeroword::rpc {

std::string_view version() { return ZEROWORD_VERSION; }

std::string utf8(std::string_view text) { return valid_utf8(text); }

void silence_library_logs() {
  if (std::getenv("GRPC_VERBOSITY") != nullptr) return;
  gpr_set_log_function([](gpr_log_func_args*) {});
  google::protobuf::SetLogHandler(nullptr);
}

}  // namespace zeroword::rpc
