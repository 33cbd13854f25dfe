#include "db/job_arrays.hpp"

#include "db/connection.hpp"

namespace zeroword {
namespace {

// The job's running time up to this moment; `seconds` stops at the last commit.
const std::string seconds_so_far = R"((seconds + CASE
  WHEN searches.id IN (SELECT id FROM presence WHERE kind = 'search')
  THEN extract(epoch FROM clock_timestamp() - counted_until) ELSE 0 END))";

}  // namespace

std::optional<ArrayRecord> JobArrays::live(JobId job) {
  std::optional<ArrayRecord> result;
  database_.with_connection([&](Connection& connection) {
    const Rows rows = connection.query(
        "SELECT arrays.id, arrays.slurm_job, cluster, routed, submitter, arrays.result_limit, until_seconds "
        "- " +
            seconds_so_far +
            ", is_met FROM live_array_goals JOIN arrays USING (id, search_id) "
            "JOIN searches ON searches.id = search_id WHERE search_id = $1",
        {job});
    if (rows.empty()) return;
    RowReader row = rows[0];
    ArrayRecord array{row.number(), {row.number(), row.text(), row.boolean(), row.number()}};
    if (!row.skip_null()) array.limit = row.number();
    if (!row.skip_null()) array.seconds_left = row.real();
    array.goal_is_met = row.boolean();
    result = array;
  });
  return result;
}

ArrayId JobArrays::open(JobId job, std::optional<std::uint64_t> limit, std::optional<double> seconds) {
  ArrayId id = 0;
  database_.with_connection([&](Connection& connection) {
    Transaction transaction(connection);
    connection.query("UPDATE searches SET cancelled = false, stopped = false, error = NULL WHERE id = $1",
                     {job});
    connection.query("UPDATE arrays SET live = false WHERE search_id = $1 AND live", {job});
    const Rows rows = connection.query(
        "INSERT INTO arrays (search_id, result_limit, until_seconds) SELECT id, nullif($2::bigint, 0), " +
            seconds_so_far + " + nullif($3::float8, 0) FROM searches WHERE id = $1 RETURNING id",
        {job, limit.value_or(0), seconds.value_or(0)});
    id = rows[0].number();
    transaction.commit();
  });
  return id;
}

void JobArrays::submitted(ArrayId id, const SlurmHandle& slurm) {
  database_.with_connection([&](Connection& connection) {
    connection.query(
        "UPDATE arrays SET slurm_job = $2, cluster = $3, routed = $4, submitter = $5 WHERE id = $1",
        {id, slurm.job, slurm.cluster, slurm.routed, slurm.submitter});
  });
}

void JobArrays::extend(ArrayId id, std::optional<std::uint64_t> limit, std::optional<double> seconds) {
  database_.with_connection([&](Connection& connection) {
    connection.query(R"(
      UPDATE arrays
      SET result_limit = CASE WHEN arrays.result_limit IS NOT NULL AND $2::bigint > 0
                              THEN greatest(arrays.result_limit, $2) END,
          until_seconds = CASE WHEN until_seconds IS NOT NULL AND $3::float8 > 0
                               THEN greatest(until_seconds, $3 + )" +
                         seconds_so_far +
                         ") END FROM searches WHERE arrays.id = $1 AND searches.id = search_id",
                     {id, limit.value_or(0), seconds.value_or(0)});
  });
}

void JobArrays::note_task_error(ArrayId id, const std::string& error) {
  database_.with_connection([&](Connection& connection) {
    connection.query("UPDATE arrays SET task_error = $2 WHERE id = $1", {id, error});
  });
}

void JobArrays::end(ArrayId id, const std::string& reason) {
  database_.with_connection([&](Connection& connection) {
    Transaction transaction(connection);
    // The search's row first, as in open().
    connection.query(R"(
      UPDATE searches
      SET stopped = is_met,
          error = CASE WHEN NOT is_met THEN $2 || coalesce('; a task said: ' || task_error, '') END
      FROM live_array_goals JOIN arrays USING (id, search_id)
      WHERE arrays.id = $1 AND searches.id = search_id AND finished_at IS NULL AND NOT cancelled)",
                     {id, reason});
    connection.query("UPDATE arrays SET live = false WHERE id = $1", {id});
    transaction.commit();
  });
}

}  // namespace zeroword
