#include "host/base/machine_lock.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <semaphore>
#include <thread>

#include "host/base/errors.hpp"

namespace zeroword {
namespace {

constexpr auto kWork = MachineLock::Purpose::kWork;
constexpr auto kMeasurement = MachineLock::Purpose::kMeasurement;

// What a newcomer would wait for; empty where it is let in.
std::string obstacle(MachineLock::Purpose purpose) {
  std::stop_source stop;
  std::string told;
  try {
    const MachineLock lock(purpose, stop.get_token(), [&](const std::string& holder) {
      told = holder;
      stop.request_stop();
    });
  } catch (const Interrupted&) {
    return told;
  }
  return "";
}

// Counts the times that a holder met one whom it should exclude.
int overlaps_among_threads() {
  std::atomic<int> working = 0, measuring = 0, overlaps = 0;
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int i = 0; i < 6; ++i) {
    threads.emplace_back([&, i] {
      for (int round = 0; round < 10; ++round) {
        const bool measures = (i + round) % 3 == 0;
        const MachineLock lock(measures ? kMeasurement : kWork);
        ++(measures ? measuring : working);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (measures ? working + measuring > 1 : measuring > 0) ++overlaps;
        --(measures ? measuring : working);
      }
    });
  }
  threads.clear();
  return overlaps;
}

TEST(MachineLock, AMeasurementIsAlone) { EXPECT_EQ(overlaps_among_threads(), 0); }

TEST(MachineLock, HoldsWithinTheProcessWithoutItsFile) {
  EXPECT_FALSE(MachineLock::defect());
  const char* own = std::getenv("ZEROWORD_LOCK");
  ASSERT_NE(own, nullptr);
  const std::string kept = own;
  setenv("ZEROWORD_LOCK", (kept + "/absent").c_str(), 1);
  EXPECT_TRUE(MachineLock::defect());
  EXPECT_EQ(overlaps_among_threads(), 0);
  setenv("ZEROWORD_LOCK", kept.c_str(), 1);
}

TEST(MachineLock, WorkIsSharedAndQueuesBehindAWaitingMeasurement) {
  std::optional<MachineLock> work(std::in_place, kWork);
  EXPECT_EQ(obstacle(kWork), "");
  std::binary_semaphore waits(0);
  std::jthread measurer(
      [&] { const MachineLock lock(kMeasurement, {}, [&](const std::string&) { waits.release(); }); });
  waits.acquire();
  EXPECT_EQ(obstacle(kWork), "the measurement of process " + std::to_string(getpid()));
  work.reset();
  measurer.join();
  EXPECT_EQ(obstacle(kMeasurement), "");
}

TEST(MachineLock, TheSuspendedAndTheDeadArePassed) {
  const pid_t child = fork();
  if (child == 0) {
    const MachineLock lock(kMeasurement);
    raise(SIGSTOP);
    for (;;) pause();
  }
  waitpid(child, nullptr, WUNTRACED);
  EXPECT_EQ(obstacle(kWork), "");
  EXPECT_EQ(obstacle(kMeasurement), "");
  kill(child, SIGCONT);
  waitpid(child, nullptr, WCONTINUED);
  EXPECT_EQ(obstacle(kWork), "the measurement of process " + std::to_string(child));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  EXPECT_EQ(obstacle(kMeasurement), "");
}

}  // namespace
}  // namespace zeroword
