// zeroword db
#include <cstdlib>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/signals.hpp"
#include "db/backup.hpp"
#include "host/base/errors.hpp"
#include "zeroword/v1/system.grpc.pb.h"

namespace zeroword::cli {
namespace {

int print_database_url(const Arguments& arguments) {
  const Format format = format_of(arguments);
  write_value(format, {"url", Client(arguments).call(&v1::System::Stub::GetDatabase, {}).url()});
  return 0;
}

int stop_database(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const bool was_running = Client(arguments).call(&v1::System::Stub::StopDatabase, {}).was_running();
  if (format != Format::kTable) write_value(format, {"was_running", was_running});
  tell(was_running ? "The private database has stopped." : "The private database was not running.");
  return 0;
}

// The service has no call for these: they take the rights of the database's owner, and a file of this
// machine.
int move_archive(const Arguments& arguments, decltype(back_up) action, const std::string& outcome) {
  const Format format = format_of(arguments);
  const char* server = std::getenv("ZEROWORD_SERVER");
  if (arguments.has("server") || (!arguments.has("db") && server != nullptr && *server != '\0')) {
    throw InputError(
        "a backup does not go through --server or ZEROWORD_SERVER: run this on the server's machine, or give "
        "its database with --db");
  }
  const std::string& file = arguments.operands.at(0);
  if (file.empty() || file == "-") throw InputError("give the name of a file");
  const GracefulStop stop;  // so that Ctrl-C leaves no partial file
  try {
    action(local_service(arguments).database, file);
  } catch (const Error&) {
    if (stop.token().stop_requested()) throw Interrupted();
    throw;
  }
  if (format != Format::kTable) write_value(format, {"file", file});
  tell(outcome + printable(file));
  return 0;
}

int back_up_database(const Arguments& arguments) {
  return move_archive(arguments, back_up, "The catalogue is saved in ");
}

int restore_database(const Arguments& arguments) {
  return move_archive(arguments, restore, "The catalogue is restored from ");
}

}  // namespace

Command db_command() {
  return {.name = "db",
          .summary = "Reach, stop, back up or restore the database",
          .notes = R"help(Its views are jobs, hits, primes and measurements.

Examples:
  psql "$(zeroword db url)" -c 'select expression, cost from primes'
  zeroword db backup primes.dump
  ZEROWORD_HOME=restored zeroword db restore primes.dump)help",
          .commands = {
              {.name = "url", .summary = "Start it, and print what psql needs", .run = print_database_url},
              {.name = "stop", .summary = "Stop it until its next use", .run = stop_database},
              {.name = "backup",
               .summary = "Save the catalogue in a file, even during a search",
               .operands = {"FILE", 1, 1},
               .run = back_up_database},
              {.name = "restore",
               .summary = "Load a backup into a database without a catalogue",
               .operands = {"FILE", 1, 1},
               .run = restore_database}}};
}

}  // namespace zeroword::cli
