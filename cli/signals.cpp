#include "cli/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace zeroword::cli {
namespace {

constexpr unsigned kSecondsToStop = 5;

// A handler may do next to nothing, so it wakes a thread. Handlers, unlike blocked or ignored signals,
// do not pass on to the compiler and the database that we start.
std::atomic<bool> stop_is_graceful = false;
std::atomic<int> first_signal = 0;
sem_t signal_arrived;

void on_stop_signal(int signal) {
  if (!stop_is_graceful.exchange(false)) _exit(kInterruptedStatus);
  first_signal = signal;
  alarm(kSecondsToStop);
  sem_post(&signal_arrived);
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void handle_signals() {
  sem_init(&signal_arrived, 0, 0);
  set_handler(SIGINT, on_stop_signal);
  set_handler(SIGTERM, on_stop_signal);
  set_handler(SIGALRM, on_stop_signal);
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) set_handler(SIGHUP, on_stop_signal);  // nohup ignores it
  // The write then fails with EPIPE or EFBIG, which is handled like any other error.
  set_handler(SIGPIPE, [](int) {});
  set_handler(SIGXFSZ, [](int) {});
}

void postpone_forced_stop() {
  if (first_signal != 0) alarm(kSecondsToStop);
}

GracefulStop::GracefulStop()
    : listener_([this] {
        while (sem_wait(&signal_arrived) != 0) continue;
        source_.request_stop();
      }) {
  stop_is_graceful = true;
}

int GracefulStop::wait(std::chrono::seconds grace) {
  listener_.join();
  alarm(kSecondsToStop + grace.count());
  return first_signal;
}

GracefulStop::~GracefulStop() {
  if (stop_is_graceful.exchange(false)) sem_post(&signal_arrived);
  if (listener_.joinable()) listener_.join();
}

}  // namespace zeroword::cli
