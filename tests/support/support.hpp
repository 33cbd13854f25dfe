#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace zeroword::test {

// A file of the reference data, which lies outside the repository: in $ZEROWORD_SHARED, or else in
// ../shared. Empty where it is absent, and the test then skips.
std::optional<std::filesystem::path> shared_file(std::string_view relative);

// The seed of the property tests: $ZEROWORD_TEST_SEED, which ./run-tests sets, or else a constant. Printed on
// first use.
std::uint64_t seed();

}  // namespace zeroword::test
