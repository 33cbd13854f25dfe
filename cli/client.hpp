// The way to the service: to --server, or else to one in this process. Statuses become errors again.
#pragma once

#include <grpcpp/grpcpp.h>

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "cli/options.hpp"
#include "server/rpc/server.hpp"

namespace zeroword::cli {

// The service as --db and the environment describe it, with the accelerators that were built.
rpc::ServerOptions local_service(const Arguments& arguments);

class Client {
 public:
  // Throws UnavailableError, within seconds, where the server cannot be reached. Once `stop` is requested,
  // calls throw Interrupted.
  explicit Client(const Arguments& arguments, std::stop_token stop = {});

  bool is_remote() const { return local_ == nullptr; }
  // A command line that reaches the same catalogue, for messages: "zeroword jobs resume 3 --server …".
  std::string command_line(const std::string& words) const { return "zeroword " + words + place_; }

  template <class Stub, class Request, class Response>
  Response call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    grpc::ClientContext context;
    const std::stop_callback cancel(stop_, [&] { context.TryCancel(); });
    Stub stub(channel_);
    Response response;
    check((stub.*method)(&context, request, &response));
    return response;
  }

  // After `stop`: stops the jobs of this process, and lets calls be made again, for what there is to show.
  void wind_down();

  // Whether the call succeeded, within two seconds. `stop` does not end it.
  template <class Stub, class Request, class Response>
  bool try_call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(2));
    Stub stub(channel_);
    Response response;
    return (stub.*method)(&context, request, &response).ok();
  }

  // `consume` gets each message, and may throw to end the call. `stop` cancels the call, unless `ask_to_end`,
  // on another thread, gets the service to end it.
  template <class Stub, class Request, class Message, class Consumer>
  void stream(std::unique_ptr<grpc::ClientReader<Message>> (Stub::*method)(grpc::ClientContext*,
                                                                           const Request&),
              const Request& request, Consumer consume, const std::function<bool()>& ask_to_end = {}) {
    grpc::ClientContext context;
    const std::stop_callback cancel(stop_, [&] {
      if (!ask_to_end || !ask_to_end()) context.TryCancel();
    });
    Stub stub(channel_);
    const auto reader = (stub.*method)(&context, request);
    try {
      for (Message message; reader->Read(&message);) consume(message);
    } catch (...) {
      context.TryCancel();
      throw;
    }
    check(reader->Finish());
  }

  // A call that streams both ways. `talk` gets the stream and its context, and reads to the end or throws.
  template <class Stub, class Stream, class Talk>
  void converse(std::unique_ptr<Stream> (Stub::*method)(grpc::ClientContext*), Talk talk) {
    grpc::ClientContext context;
    const std::stop_callback cancel(stop_, [&] { context.TryCancel(); });
    Stub stub(channel_);
    const auto stream = (stub.*method)(&context);
    try {
      talk(*stream, context);
    } catch (...) {
      context.TryCancel();
      throw;
    }
    check(stream->Finish());
  }

 private:
  void check(const grpc::Status& status) const;

  std::stop_token stop_;
  std::string server_;
  std::string place_;
  std::unique_ptr<rpc::Server> local_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace zeroword::cli
