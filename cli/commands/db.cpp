// zeroword db
#include <fmt/core.h>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/cell.hpp"
#include "cli/signals.hpp"
#include "db/backup.hpp"
#include "db/private_server.hpp"
#include "host/base/errors.hpp"
#include "host/base/paths.hpp"
#include "host/base/process.hpp"
#include "host/base/stop_scope.hpp"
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

// The service has no call for what follows: it takes the rights of the database's owner, and files of this
// machine.
DatabaseAddress own_database(const Arguments& arguments, const std::string& refusal) {
  if (arguments.has("server") || (!arguments.has("db") && !environment("ZEROWORD_SERVER").empty()))
    throw InputError(refusal);
  return local_service(arguments).database;
}

template <class Action>
auto with_archive(const Arguments& arguments, Action action) {
  const DatabaseAddress address = own_database(
      arguments,
      "a backup does not go through --server or ZEROWORD_SERVER: run this on the server's machine, or give "
      "its database with --db");
  const std::string& file = arguments.operands.at(0);
  if (file.empty() || file == "-") throw InputError("give the name of a file");
  const GracefulStop stop;  // so that Ctrl-C leaves no partial file
  try {
    return action(address, file);
  } catch (const Error&) {
    if (stop.token().stop_requested()) throw Interrupted();
    throw;
  }
}

int back_up_database(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Inventory saved =
      with_archive(arguments, [&](const DatabaseAddress& address, const std::string& file) {
        return back_up(address, file, arguments.has("force"));
      });
  Row fields{{"file", arguments.operands.at(0)}};
  std::string counts;
  for (const std::string noun : {"job", "hit", "prime", "measurement", "estimate"}) {
    fields.push_back({noun + "s", saved.count(noun + "s")});
    counts += (counts.empty() ? "" : ", ") + counted(saved.count(noun + "s"), noun);
  }
  if (format != Format::kTable) write_record(format, fields);
  tell(fmt::format("The catalogue is saved in {}: {}.", printable(arguments.operands.at(0)), counts));
  return 0;
}

int restore_database(const Arguments& arguments) {
  const Format format = format_of(arguments);
  with_archive(arguments, restore);
  if (format != Format::kTable) write_value(format, {"file", arguments.operands.at(0)});
  tell("The catalogue is restored from " + printable(arguments.operands.at(0)));
  return 0;
}

int upgrade_database(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const std::string refusal =
      "only this machine's private database can be upgraded: leave out --db, --server and their variables";
  if (!own_database(arguments, refusal).url.empty()) throw InputError(refusal);
  const PrivateServer server(data_directory());
  const GracefulStop stop;
  const StopScope scope(stop.token());
  const Upgrade done = server.upgrade();
  if (format != Format::kTable) {
    const auto version = [](int major) { return major == 0 ? Cell() : Cell(major); };
    write_record(
        format,
        {{"from", version(done.from)}, {"to", version(done.to)}, {"kept", Cell::optional(done.kept)}});
  }
  if (done.from == 0) {
    tell("There is no private database yet.");
  } else if (done.from == done.to) {
    tell(fmt::format("The private database has PostgreSQL {}, and no newer version is installed.", done.to));
  } else {
    tell(
        fmt::format("The private database has moved from PostgreSQL {} to {}. The old one is kept in {}, "
                    "which you may delete.",
                    done.from, done.to, printable(done.kept.string())));
  }
  return 0;
}

}  // namespace

Command db_command() {
  return {
      .name = "db",
      .summary = "Reach, stop, back up, restore or upgrade the database",
      .notes = R"help(Its views are jobs, hits, primes and measurements.

Examples:
  psql "$(zeroword db url)" -c 'select expression, cost from primes'
  zeroword db backup primes.dump
  ZEROWORD_HOME=restored zeroword db restore primes.dump)help",
      .commands = {
          {.name = "url",
           .summary = "Start the private database, and print what psql needs",
           .run = print_database_url},
          {.name = "stop", .summary = "Stop the private database until its next use", .run = stop_database},
          {.name = "backup",
           .summary = "Save the catalogue in a file, even during a search",
           .operands = {"FILE", 1, 1},
           .options = {{"force", "", "replace a file that holds what the catalogue lacks"}},
           .run = back_up_database},
          {.name = "restore",
           .summary = "Load a backup into a database without a catalogue",
           .operands = {"FILE", 1, 1},
           .run = restore_database},
          {.name = "upgrade",
           .summary = "Move the private database to the newest PostgreSQL that is installed",
           .run = upgrade_database}}};
}

}  // namespace zeroword::cli
