// SIGINT, SIGTERM and SIGHUP end the program at once, with status 130, unless it has something to put
// away first.
#pragma once

#include <chrono>
#include <stop_token>
#include <thread>

namespace zeroword::cli {

inline constexpr int kInterruptedStatus = 130;

void handle_signals();

// Once a stop is requested: the program is making progress, so its five seconds start again.
void postpone_forced_stop();

// While one exists, the first signal only requests a stop; a second, or five seconds, still end the
// program. That is safe: whatever was committed survives any sudden end.
class GracefulStop {
 public:
  GracefulStop();
  ~GracefulStop();

  std::stop_token token() const { return source_.get_token(); }
  // Returns the first signal, once it has come. The five seconds then begin after `grace`.
  int wait(std::chrono::seconds grace);

 private:
  std::stop_source source_;
  std::thread listener_;
};

}  // namespace zeroword::cli
