#pragma once

#include <filesystem>

namespace zeroword {

// Where the private database and the kernel cache live: $ZEROWORD_HOME, or else zeroword/ under
// $XDG_DATA_HOME or ~/.local/share. Absolute; created on first use, for its owner alone.
std::filesystem::path data_directory();
// The same path, which need not exist. Empty where the environment names none.
std::filesystem::path chosen_data_directory();

}  // namespace zeroword
