// The gRPC service, on a port or within the process that calls it.
#pragma once

#include <memory>
#include <optional>

#include "db/database.hpp"
#include "host/calc/backend.hpp"
#include "host/search/device.hpp"
#include "server/rpc/address.hpp"

namespace grpc {
class Channel;
}

namespace zeroword::rpc {

struct ServerOptions {
  DatabaseAddress database;  // untouched until a call needs it
  Accelerators accelerators;
  std::optional<Address> listen;  // port 0 picks a free one
  calc::Accelerator arithmetic;
};

class Server {
 public:
  // Throws InputError for an address that is not loopback, and Error where the port cannot be had.
  explicit Server(const ServerOptions& options);
  // Stops the work, keeping its progress, and ends the calls with UNAVAILABLE.
  ~Server();

  Address address() const;
  std::shared_ptr<grpc::Channel> in_process_channel();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zeroword::rpc
