// zeroword worker
#include "server/slurm/worker.hpp"

#include "cli/commands/commands.hpp"
#include "cli/output/terminal.hpp"
#include "cli/signals.hpp"
#include "cli/slurm.hpp"
#include "host/base/errors.hpp"

namespace zeroword::cli {
namespace {

int work_on_jobs(const Arguments& arguments) {
  if (arguments.has("server"))
    throw InputError("a worker writes to the database itself: give --db, not --server");
  const rpc::ServerOptions local = local_service(arguments);
  if (local.database.url.empty())
    throw InputError("worker needs the database of its jobs: give --db URL, or set ZEROWORD_DB");
  if (arguments.has("task-of") && !arguments.has("job")) throw InputError("--task-of goes with --job");
  const WorkerOptions options{.database_url = local.database.url,
                              .job = arguments.number("job", kJobIds),
                              .array = arguments.number("task-of", kJobIds),
                              .execution = direct_execution(arguments),
                              .accelerators = local.accelerators,
                              .log = [](const std::string& line) { tell(line); }};
  const GracefulStop stop;
  run_worker(options, stop.token());
  return 0;
}

}  // namespace

Command worker_command() {
  return {
      .name = "worker",
      .summary = "Work on the shards of stored jobs, as a Slurm task does",
      .options = {{"job", "ID", "the job to work on (every open one, oldest first)"},
                  {"engine", "NAME", "auto, direct or sieve"},
                  {"device", "NAME", "auto, cpu or cuda[:N]"},
                  {"threads", "N", "CPU threads (auto: the CPUs that it was given)"},
                  {"task-of", "N", "set by --slurm: the array whose --limit and --time hold"}},
      .notes = R"(It ends once the job is finished, cancelled or at its limit. Any number may work on one job.
SIGTERM and Ctrl-C give its ranges back, and lose nothing.

Example:
  zeroword worker --db postgresql://zeroword@db.example.org/zeroword --job 3)",
      .run = work_on_jobs};
}

}  // namespace zeroword::cli
