#include "tests/support/support.hpp"

#include <cstdlib>
#include <iostream>
#include <string>

namespace zeroword::test {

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
