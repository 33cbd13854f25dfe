#include "host/base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <sstream>

#include "host/base/descriptor.hpp"
#include "host/base/errors.hpp"
#include "host/base/stop_scope.hpp"

namespace zeroword {
namespace {

// Returns 0, or the reason why the child did not start.
int spawn_writing_to(int output, const std::vector<std::string>& arguments, pid_t& child) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  // The caller may block signals for a thread that waits on them; the child must not inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  // A compiler has children of its own, which only a signal to a group reaches.
  const int own_group = StopScope::token().stop_possible() ? POSIX_SPAWN_SETPGROUP : 0;
  posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | own_group));
  const int error = posix_spawnp(&child, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Until the child and its children have ended, or closed their output.
std::string read_output(const Descriptor& reader, pid_t child) {
  const std::stop_callback end_child(StopScope::token(), [child] { kill(-child, SIGTERM); });
  std::string output;
  std::array<char, 16384> buffer{};
  while (const ssize_t size = read(reader.get(), buffer.data(), buffer.size())) {
    if (size < 0 && errno != EINTR) break;
    if (size > 0) output.append(buffer.data(), size);
  }
  return output;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& arguments) {
  const auto failure = [&](int error) {
    return Error(fmt::format("cannot run {}: {}", arguments.at(0), std::strerror(error)));
  };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw failure(errno);
  const Descriptor reader(ends[0]);
  pid_t child = 0;
  {
    const Descriptor writer(ends[1]);
    if (const int error = spawn_writing_to(writer.get(), arguments, child)) throw failure(error);
  }

  ProcessResult result{.output = read_output(reader, child)};
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw failure(errno);
  }
  StopScope::check();
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream directories(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string directory; std::getline(directories, directory, ':');) {
    auto program = std::filesystem::path(directory) / name;
    if (access(program.c_str(), X_OK) == 0 && !is_directory(program)) return program;
  }
  return std::nullopt;
}

}  // namespace zeroword
