#include "tests/support/support.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string>

namespace zeroword::test {
namespace {

// Test programs run side by side, and none should wait for another's measurements.
class OwnMachineLock : public testing::Environment {
  void SetUp() override { setenv("ZEROWORD_LOCK", path_.c_str(), 1); }
  void TearDown() override { unlink(path_.c_str()); }

  const std::string path_ = testing::TempDir() + "zeroword-test-" + std::to_string(getpid()) + ".lock";
};

}  // namespace

extern "C" const testing::Environment* const zeroword_own_machine_lock =
    testing::AddGlobalTestEnvironment(new OwnMachineLock);

std::optional<std::filesystem::path> shared_file(std::string_view relative) {
  const char* chosen = std::getenv("ZEROWORD_SHARED");
  const std::filesystem::path root = chosen != nullptr ? chosen : ZEROWORD_SOURCE_DIR "/../shared";
  if (auto path = root / relative; std::filesystem::exists(path)) return path;
  return std::nullopt;
}

std::uint64_t seed() {
  static const std::uint64_t value = [] {
    const char* chosen = std::getenv("ZEROWORD_TEST_SEED");
    const std::uint64_t result = chosen != nullptr ? std::stoull(chosen) : 751;
    std::cout << "ZEROWORD_TEST_SEED=" << result << '\n';
    return result;
  }();
  return value;
}

}  // namespace zeroword::test
