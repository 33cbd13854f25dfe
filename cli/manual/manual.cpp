// zeroword manual, and the tables that both of its documents print.
#include "cli/manual/manual.hpp"

#include "cli/completion/candidates.hpp"
#include "cli/output/terminal.hpp"

namespace zeroword::cli {
namespace {

constexpr Definition kEnvironmentVariables[] = {
    {"ZEROWORD_HOME",
     "The folder of the private database and the kernel cache. By default it is zeroword under "
     "$XDG_DATA_HOME, or else under ~/.local/share."},
    {"ZEROWORD_DB", "The default of --db."},
    {"ZEROWORD_SERVER", "The default of --server. It overrides ZEROWORD_DB."},
    {"ZEROWORD_TOKEN_FILE ZEROWORD_TOKEN", "The default of --token-file, or the token itself."},
    {"ZEROWORD_READ_TOKEN_FILE ZEROWORD_READ_TOKEN",
     "For serve: the default of --read-token-file, or the read-only token itself."},
    {"ZEROWORD_TLS_CA", "The default of --tls-ca."},
    {"ZEROWORD_TLS", "The value 1 stands for --tls."},
    {"ZEROWORD_RECONNECT",
     "The seconds for which a command that follows a job waits for a lost server (60)."},
    {"ZEROWORD_CC", "The C compiler for kernels: a program, without flags (cc, else gcc, else clang)."},
    {"ZEROWORD_CACHE_MB", "The size to which the kernel cache is trimmed, in MiB (256)."},
    {"ZEROWORD_MACHINE", "The name under which this machine's measurements are stored (the host name)."},
    {"ZEROWORD_LOCK",
     "The file through which a measurement makes this machine's searches pause (/dev/shm/zeroword.lock)."},
    {"ZEROWORD_SVE_BITS", "The bits of an emulated SVE vector: 128, 256, 512, 1024 or 2048 (256)."},
    {"ZEROWORD_NVRTC",
     "NVRTC's library, for the target cuda. By default it is sought on the loader's path, and under "
     "$CUDA_HOME, $CUDA_PATH and /usr/local/cuda."},
    {"ZEROWORD_CUDA_DRIVER", "The NVIDIA driver's library, for the target cuda (libcuda.so.1)."},
    {"NO_COLOR", "Any value turns colour off."}};

constexpr Definition kExitStatuses[] = {
    {"0",
     "The command is done, or the reader of its results has gone, as head does. verify and doctor give the "
     "status of their verdict even then."},
    {"1",
     "The command failed. For verify: the number is not prime, the certificate is invalid, or a kernel is "
     "not proved. For doctor: a check failed."},
    {"2", "The usage or the input is bad. An unknown job counts as bad input."},
    {"130", "SIGINT, SIGTERM or SIGHUP interrupted the command. A stored search keeps its progress."}};

int print_manual(const Arguments& arguments) {
  print(arguments.has("markdown") ? reference_page(program()) : man_page(program()));
  return 0;
}

}  // namespace

std::span<const Definition> environment_variables() { return kEnvironmentVariables; }

std::span<const Definition> exit_statuses() { return kExitStatuses; }

std::vector<Option> common_flags(const Command& program) {
  std::vector<Option> flags = program.options;
  flags.push_back({"help", "", "print the help of a command"});
  flags.push_back({"version", "", "in place of a command: print the version"});
  return flags;
}

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the man page",
          .options = {{"markdown", "", "print the manual's reference page instead"}},
          .notes = "Example:\n  zeroword manual | man -l -",
          .run = print_manual};
}

}  // namespace zeroword::cli
