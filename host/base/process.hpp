#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace zeroword {

struct ProcessResult {
  int status = 0;      // the exit status, or 128 + the signal that ended it
  std::string output;  // stdout and stderr together
};

// Runs a program (looked up in PATH) without a shell and with no input, and waits for it.
// Throws Error where it cannot be started.
ProcessResult run_process(const std::vector<std::string>& arguments);

// The executable of that name in PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace zeroword
