#include "cli/client.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "cli/output/human.hpp"
#include "cuda/devices.hpp"
#include "host/base/errors.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::cli {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::shared_ptr<grpc::Channel> connect_to(const rpc::Address& address, const std::stop_token& stop) {
  grpc::ChannelArguments settings;
  settings.SetMaxReceiveMessageSize(rpc::kLargestMessage);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, rpc::kPingMilliseconds);
  settings.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  settings.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  // A proxy's loopback is not ours.
  if (address.is_loopback()) settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  auto channel =
      grpc::CreateCustomChannel("dns:///" + address.text(), grpc::InsecureChannelCredentials(), settings);

  using Clock = std::chrono::system_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(5);
  grpc_connectivity_state state = channel->GetState(true);
  while (state != GRPC_CHANNEL_READY && state != GRPC_CHANNEL_TRANSIENT_FAILURE && Clock::now() < deadline) {
    if (stop.stop_requested()) throw Interrupted();
    channel->WaitForStateChange(state, Clock::now() + std::chrono::milliseconds(100));
    state = channel->GetState(true);
  }
  return state == GRPC_CHANNEL_READY ? channel : nullptr;
}

}  // namespace

rpc::ServerOptions local_service(const Arguments& arguments) {
  return {.database = {.url = arguments.text("db", environment("ZEROWORD_DB"))},
          .accelerators = cuda::find_devices};
}

Client::Client(const Arguments& arguments, std::stop_token stop) : stop_(std::move(stop)) {
  // Either flag overrides both variables.
  server_ = arguments.text("server", arguments.has("db") ? "" : environment("ZEROWORD_SERVER"));
  if (server_.empty()) {
    if (arguments.has("db")) place_ = " --db URL";  // which may hold a password
    local_ = std::make_unique<rpc::Server>(local_service(arguments));
    channel_ = local_->in_process_channel();
    return;
  }
  if (arguments.has("db")) {
    throw InputError(
        "--db cannot be used with --server, which has its own database: give it to `zeroword serve`");
  }
  const char* source = arguments.has("server") ? "--server" : "ZEROWORD_SERVER";
  if (arguments.has("server")) place_ = " --server " + shell_word(server_);
  channel_ = connect_to(rpc::Address::parse(server_, source), stop_);
  if (!channel_) {
    throw UnavailableError(
        fmt::format("cannot reach the server {} ({}); is `zeroword serve` running there?", server_, source));
  }
}

void Client::check(const grpc::Status& status) const {
  if (status.ok()) return;
  if (stop_.stop_requested()) throw Interrupted();
  const std::string& message = status.error_message();
  const std::string located = is_remote() ? fmt::format("server {}: {}", server_, message) : message;
  switch (status.error_code()) {
    case grpc::INVALID_ARGUMENT:
      throw InputError(message);
    case grpc::NOT_FOUND:
      throw NotFoundError(message);
    case grpc::UNAVAILABLE:
    case grpc::CANCELLED:  // not by us: gRPC says so of a call that reaches a server as it stops
      throw UnavailableError(located);
    case grpc::UNIMPLEMENTED:
      throw Error(fmt::format("server {} lacks this command: it is older, or not zeroword", server_));
    default:
      throw Error(located);
  }
}

}  // namespace zeroword::cli
