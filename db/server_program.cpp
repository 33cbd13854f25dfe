#include "db/server_program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "host/base/descriptor.hpp"
#include "host/base/errors.hpp"

namespace zeroword {
namespace {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// PGPORT, PGDATA and their like are meant for the user's other servers, so only these are passed on.
std::vector<std::string> server_environment() {
  std::vector<std::string> environment{"LC_ALL=C"};
  for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
    if (const char* value = std::getenv(name)) environment.push_back(fmt::format("{}={}", name, value));
  }
  return environment;
}

// setpriv and setsid, from util-linux, do what would otherwise take a fork() of a process with many threads.
bool spawn_and_wait(const ServerProgram& program, std::vector<std::string> command) {
  if (program.account.user != geteuid()) {
    command.insert(command.end(), {"setpriv", fmt::format("--reuid={}", program.account.user),
                                   fmt::format("--regid={}", program.account.group), "--clear-groups"});
  }
  command.insert(command.end(), program.arguments.begin(), program.arguments.end());

  // Copies above the numbers that they will get, so that no dup2 overwrites the source of another.
  const Descriptor log(fcntl(program.log, F_DUPFD_CLOEXEC, 5));
  const Descriptor directory(fcntl(program.directory, F_DUPFD_CLOEXEC, 5));
  const Descriptor lock(fcntl(program.lock, F_DUPFD_CLOEXEC, 5));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, log.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, directory.get(), 3);
  posix_spawn_file_actions_adddup2(&actions, lock.get(), 4);
  // A pipe that the server kept open would hang whoever reads our output.
  posix_spawn_file_actions_addclosefrom_np(&actions, 5);
  posix_spawn_file_actions_addchdir_np(&actions, "/");

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &actions, &attributes, c_strings(command).data(),
                                 c_strings(server_environment()).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace

bool ServerProgram::run() const { return spawn_and_wait(*this, {}); }

void ServerProgram::detach() const {
  if (!spawn_and_wait(*this, {"setsid", "--fork"})) throw Error("cannot start " + arguments.at(0));
}

}  // namespace zeroword
