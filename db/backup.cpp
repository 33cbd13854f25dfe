#include "db/backup.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "db/advisory_locks.hpp"
#include "db/client_program.hpp"
#include "db/migrations.hpp"
#include "host/base/errors.hpp"

namespace zeroword {
namespace {

// Beside its final place, and readable by its owner alone, as the catalogue is.
class PartialBackup {
 public:
  explicit PartialBackup(const std::filesystem::path& file) {
    std::error_code error;
    final_ = weakly_canonical(absolute(file, error), error);
    if (error) throw InputError(cannot_write(file, error.message()));
    if (exists(final_, error) && !is_regular_file(final_, error))
      throw InputError(cannot_write(file, "it is not a regular file"));
    path_ = final_.string() + ".partial-XXXXXX";
    file_ = Descriptor(mkostemp(path_.data(), O_CLOEXEC));
    if (!file_.valid()) throw InputError(cannot_write(file, std::strerror(errno)));
  }
  PartialBackup(const PartialBackup&) = delete;
  PartialBackup& operator=(const PartialBackup&) = delete;
  ~PartialBackup() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

  void put_in_place() const {
    const Descriptor folder(open(final_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (fsync(file_.get()) != 0 || rename(path_.c_str(), final_.c_str()) != 0 ||
        (folder.valid() && fsync(folder.get()) != 0)) {
      throw Error(cannot_write(final_, std::strerror(errno)));
    }
  }

 private:
  static std::string cannot_write(const std::filesystem::path& file, std::string_view cause) {
    return fmt::format("cannot write the backup '{}': {}", file.string(), cause);
  }

  std::filesystem::path final_;
  std::string path_;
  Descriptor file_;
};

std::string cause_given_by(const ProcessResult& result) {
  if (result.output.empty()) return fmt::format("status {}", result.status);
  return result.output.substr(0, result.output.find('\n'));
}

// The schema's version, from the archive's copy of the table of migrations, whose rows begin with theirs.
void require_readable_backup(ClientPrograms& programs, const std::string& file) {
  const ProcessResult rows = programs.run(
      "pg_restore", {"--data-only", "--schema=zeroword_data", "--table=migrations", "--file=-", "--", file});
  if (rows.status != 0)
    throw InputError(fmt::format("cannot read the backup '{}': {}", file, cause_given_by(rows)));
  std::size_t version = 0;
  std::istringstream lines(rows.output);
  for (std::string line; std::getline(lines, line);)
    version = std::max<std::size_t>(version, std::strtoul(line.c_str(), nullptr, 10));
  if (version == 0) throw InputError(fmt::format("'{}' is not a backup of a zeroword catalogue", file));
  if (version > released_migrations().size()) {
    throw InputError(fmt::format("'{}' is from a newer release of zeroword: upgrade zeroword", file));
  }
}

// Any command leaves a catalogue without rows behind, and that alone may give way. Users' own tables and
// views count as content: psql puts them in the schema zeroword.
void drop_empty_catalogue(Connection& connection) {
  const auto refuse = [](const std::string& name) {
    throw InputError(fmt::format(
        "the database already has a catalogue ({} is in use), and it was left as it is: restore into "
        "another ZEROWORD_HOME or another --db",
        name));
  };
  Transaction transaction(connection);
  const Rows tables = connection.query(R"(
    SELECT format('%I.%I', schemaname, tablename), schemaname = 'zeroword' FROM pg_tables
    WHERE schemaname = 'zeroword' OR (schemaname = 'zeroword_data' AND tablename <> 'migrations') ORDER BY 1)");
  for (int i = 0; i < tables.size(); ++i) {
    RowReader row = tables[i];
    const std::string table = row.text();
    const auto has_rows = [&] { return !connection.query("SELECT FROM " + table + " LIMIT 1").empty(); };
    // Asked first without the lock, which would stall a catalogue in use.
    if (row.boolean() || has_rows()) refuse(table);
    connection.execute("LOCK TABLE " + table);
    if (has_rows()) refuse(table);
  }
  const Rows views = connection.query(R"(
    SELECT ev_class::regclass FROM pg_rewrite
      JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid
      JOIN pg_class AS used ON refclassid = 'pg_class'::regclass AND refobjid = used.oid
      JOIN pg_namespace ON pg_namespace.oid = used.relnamespace
    WHERE nspname = 'zeroword' AND used.oid <> ev_class)");
  if (!views.empty()) refuse(views[0].text());
  connection.execute("DROP SCHEMA IF EXISTS zeroword, zeroword_data CASCADE");
  transaction.commit();
}

}  // namespace

void back_up(const DatabaseAddress& address, const std::filesystem::path& file) {
  const PartialBackup partial(file);
  ClientPrograms programs(address);
  if (schema_version(programs.connection()) == 0) throw Error("the database has no catalogue to back up");
  // A Slurm array works for this database alone: a restored copy must neither wait for it nor cancel it.
  const ProcessResult result =
      programs.run("pg_dump", {"--format=custom", "--schema=zeroword", "--schema=zeroword_data",
                               "--exclude-table-data=zeroword_data.arrays", "--file=" + partial.path(),
                               programs.database_argument()});
  if (result.status != 0) {
    throw Error(
        fmt::format("the backup failed, and '{}' is as it was: {}", file.string(), cause_given_by(result)));
  }
  partial.put_in_place();
}

void restore(const DatabaseAddress& address, const std::filesystem::path& file) {
  if (std::error_code error; !is_regular_file(file, error)) {
    throw InputError(fmt::format("cannot read the backup '{}': {}", file.string(),
                                 error ? error.message() : "it is not a regular file"));
  }
  ClientPrograms programs(address);
  require_readable_backup(programs, file);
  Connection& connection = programs.connection();
  // Until we disconnect, a command that finds no schema waits here instead of making one.
  connection.query("SELECT pg_advisory_lock($1, 0)", {advisory_lock::migration});
  require_known_schema(connection);
  drop_empty_catalogue(connection);
  const ProcessResult result = programs.run(
      "pg_restore",
      {"--single-transaction", "--no-owner", "--no-privileges", programs.database_argument(), "--", file});
  // A service that is running expects this release's schema, whether the backup gave an older one or none.
  migrate(connection);
  if (result.status == 0) return;
  throw Error(fmt::format("nothing was restored from '{}': {}", file.string(), cause_given_by(result)));
}

}  // namespace zeroword
