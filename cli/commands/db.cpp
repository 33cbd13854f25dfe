// zeroword db
#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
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

}  // namespace

Command db_command() {
  return {.name = "db",
          .summary = "Reach or stop the private database",
          .notes = R"help(Its views are jobs, hits, primes and measurements.

Example:
  psql "$(zeroword db url)" -c 'select expression, cost from primes')help",
          .commands = {
              {.name = "url", .summary = "Start it, and print what psql needs", .run = print_database_url},
              {.name = "stop", .summary = "Stop it until its next use", .run = stop_database}}};
}

}  // namespace zeroword::cli
