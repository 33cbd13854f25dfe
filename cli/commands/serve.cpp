// zeroword serve
#include <csignal>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/signals.hpp"
#include "host/base/errors.hpp"

namespace zeroword::cli {
namespace {

int run_server(const Arguments& arguments) {
  if (arguments.has("server")) throw InputError("serve takes its address from --listen, not from --server");
  const Format format = format_of(arguments);
  rpc::ServerOptions options = local_service(arguments);
  options.listen = rpc::Address::parse(arguments.text("listen", "127.0.0.1:50051"), "--listen");

  GracefulStop stop;
  const rpc::Server server(options);
  write_value(format, {"address", server.address().text()});
  tell("Listening on " + server.address().text() + "; Ctrl-C stops the service.");
  const int signal = stop.wait();
  tell("Stopping. Unfinished jobs keep their progress, for `zeroword jobs resume`.");
  // SIGTERM is how a service manager ends a service, and no fault.
  return signal == SIGTERM ? 0 : kInterruptedStatus;
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Run the gRPC service",
          .options = {{"listen", "HOST:PORT", "a loopback address (127.0.0.1:50051)"}},
          .notes = R"(Prints the address that it listens on; port 0 picks a free one.

Example:
  zeroword serve &
  zeroword --server 127.0.0.1:50051 search --primes 3..19 --detach)",
          .run = run_server};
}

}  // namespace zeroword::cli
