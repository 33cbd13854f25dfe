#include "db/server_program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>

#include "host/base/descriptor.hpp"
#include "host/base/errors.hpp"
#include "host/base/process.hpp"

namespace zeroword {
namespace {

int leading_number(const std::string& text) {
  return static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
}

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

std::filesystem::path find_server_programs(const std::string& version) {
  std::map<int, std::filesystem::path> installed;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator("/usr/lib/postgresql", absent)) {
    if (exists(entry.path() / "bin/postgres", absent)) {
      installed[leading_number(entry.path().filename())] = entry.path() / "bin";
    }
  }
  if (version.empty() && !installed.empty()) return installed.rbegin()->second;
  if (const auto same = installed.find(leading_number(version)); same != installed.end()) return same->second;

  if (const auto program = find_program("postgres")) {
    const std::string banner = fmt::format("(PostgreSQL) {}", version);
    if (run_process({program->string(), "--version"}).output.find(banner) != std::string::npos) {
      return canonical(*program).parent_path();
    }
  }
  if (version.empty()) {
    throw Error(
        "PostgreSQL's server is not installed: install the package postgresql, or use --db or --no-store");
  }
  throw Error(fmt::format(
      "the private database was made by PostgreSQL {0}, which is not installed: install postgresql-{0}",
      version));
}

bool ServerProgram::run() const { return spawn_and_wait(*this, {}); }

void ServerProgram::detach() const {
  if (!spawn_and_wait(*this, {"setsid", "--fork"})) throw Error("cannot start " + arguments.at(0));
}

}  // namespace zeroword
