// Every failure that a user can see. server/rpc maps them to gRPC statuses, and cli to exit statuses.
#pragma once

#include <stdexcept>

namespace zeroword {

// The work failed: a missing tool, a full disk, a faulty device.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Bad usage or input. The message names the cause and, where there is one, the remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

// The job or prime that was asked for does not exist.
class NotFoundError : public Error {
 public:
  using Error::Error;
};

// A server or database cannot be reached; the same request may work later.
class UnavailableError : public Error {
 public:
  using Error::Error;
};

// The caller asked the work to stop.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
  using Error::Error;
};

}  // namespace zeroword
