#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <string>

namespace zeroword::guard {

// The synchronous service `inner`, whose name in its .proto is `name`, with handlers that run only for
// calls that the Gate let in. An interceptor alone can end a call, but cannot keep its handler from running.
std::unique_ptr<grpc::Service> gated(const std::string& name, std::unique_ptr<grpc::Service> inner);

}  // namespace zeroword::guard
