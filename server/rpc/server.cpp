#include "server/rpc/server.hpp"

#include <fmt/core.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "host/base/errors.hpp"
#include "server/rpc/services.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::rpc {

struct Server::State {
  explicit State(const ServerOptions& options) : backend(options) {}

  Backend backend;
  std::vector<std::unique_ptr<grpc::Service>> services;
  Address address;
  std::unique_ptr<grpc::Server> server;
};

Server::Server(const ServerOptions& options) : state_(std::make_unique<State>(options)) {
  grpc::ServerBuilder builder;
  if (options.listen) {
    if (!options.listen->is_loopback()) {
      throw InputError(
          fmt::format("--listen: {} is not a loopback address. The service has neither TLS nor tokens, so "
                      "whoever reached "
                      "it could use it: listen on 127.0.0.1 or [::1], and connect through a tunnel (ssh -L)",
                      options.listen->host));
    }
    state_->address = *options.listen;
    builder.AddListeningPort(options.listen->text(), grpc::InsecureServerCredentials(),
                             &state_->address.port);
  }
  // By default a second server would silently share the port, and take half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, kPingMilliseconds / 2);
  builder.SetMaxReceiveMessageSize(kLargestMessage);
  builder.SetMaxSendMessageSize(kLargestMessage);
  for (const auto make :
       {search_service, catalog_service, bench_service, arithmetic_service, system_service}) {
    builder.RegisterService(state_->services.emplace_back(make(state_->backend)).get());
  }
  state_->server = builder.BuildAndStart();
  if (!state_->server) {
    throw Error(options.listen
                    ? fmt::format("cannot listen on {}: the port is in use, or not open to this user",
                                  options.listen->text())
                    : "cannot start the service");
  }
}

Server::~Server() {
  state_->backend.stopping.request_stop();
  state_->backend.jobs.shutdown();
  // The deadline is for clients that have stopped reading.
  state_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

Address Server::address() const { return state_->address; }

std::shared_ptr<grpc::Channel> Server::in_process_channel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kLargestMessage);
  return state_->server->InProcessChannel(arguments);
}

}  // namespace zeroword::rpc
