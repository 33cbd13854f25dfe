// Keeps a measurement apart from all other work on this machine: of any thread, process and user.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "host/base/descriptor.hpp"

namespace zeroword {

// Any number of holders work at once, or one measures. They are served in the order of their arrival, so
// neither side starves. A process that dies lets go, and one that is suspended (Ctrl-Z) is passed.
//
// Taking it costs microseconds. Hold it for seconds of computing at most, and not while waiting for a reader,
// or for a second lock: a measurement that arrives between the two would wait for the first.
//
// The lock is the file $ZEROWORD_LOCK, or else /dev/shm/zeroword.lock.
class MachineLock {
 public:
  enum class Purpose { kWork, kMeasurement };
  // Told what is being waited for, "the measurement of process 4711", whenever that changes.
  using OnWait = std::function<void(const std::string&)>;

  // Waits for its turn. Throws Interrupted soon after `stop`.
  explicit MachineLock(Purpose purpose, const std::stop_token& stop = {}, const OnWait& on_wait = {});

  // What work would have to wait for just now, in the words of OnWait.
  static std::optional<std::string> measurement_under_way();
  // Where the file cannot be used, the lock holds among this process's threads alone, and this says why.
  static std::optional<std::string> defect();

 private:
  Descriptor file_;
};

}  // namespace zeroword
