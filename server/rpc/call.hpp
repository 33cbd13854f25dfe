// What every handler does around its work: errors become statuses, and a caller who leaves stops the work.
#pragma once

#include <grpcpp/grpcpp.h>

#include <functional>
#include <stop_token>

#include "host/base/errors.hpp"
#include "server/rpc/services.hpp"

namespace zeroword::rpc {

grpc::Status answer(const Backend& backend, const std::function<void()>& work);

// For long work, whose token is stopped once the caller cancels, its deadline passes or the server stops.
grpc::Status answer_stoppably(const Backend& backend, const grpc::ServerContext& context,
                              const std::function<void(const std::stop_token&)>& work);

// Waits for a slow reader, and throws Interrupted once there is none.
template <class Message>
void send(grpc::ServerWriter<Message>& writer, const Message& message) {
  if (!writer.Write(message)) throw Interrupted();
}

}  // namespace zeroword::rpc
