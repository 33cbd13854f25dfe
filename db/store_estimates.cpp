// The store's estimates, which share no table with what a clock has measured.
#include "db/connection.hpp"
#include "db/store.hpp"

namespace zeroword {

void Store::add_estimate(Connection& connection, const Measurement& row) {
  connection.query(R"(
    INSERT INTO estimates (p, expression, op, target, algorithm, radix, multiplications, core, cycles,
                           instructions, tools, code_hash, latency_cycles, workload, counts, note)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, nullif($13::float8, 0), nullif($14, ''),
            nullif($15, ''), nullif($16, '')))",
                   {row.p, row.expression, row.op, row.target, row.algorithm, row.radix, row.multiplications,
                    row.core, row.cycles, row.instructions, row.tools, row.code_hash, row.latency_cycles,
                    row.workload, row.counts, row.note});
}

std::vector<Measurement> Store::estimates(const Integer& p) {
  std::vector<Measurement> found;
  database_.with_connection([&](Connection& connection) {
    const Rows rows = connection.query(R"(
      SELECT * FROM (
        SELECT DISTINCT ON (core, op, target, algorithm, radix)
               expression, op, target, algorithm, radix, multiplications, code_hash, core, cycles,
               instructions, tools, latency_cycles, workload, counts, note
        FROM estimates WHERE p = $1 ORDER BY core, op, target, algorithm, radix, id DESC) AS latest
      ORDER BY op, core, cycles, target, algorithm, radix)",
                                       {p});
    for (int i = 0; i < rows.size(); ++i) {
      RowReader row = rows[i];
      found.push_back({.p = p,
                       .expression = row.text(),
                       .op = row.text(),
                       .target = row.text(),
                       .algorithm = row.text(),
                       .radix = static_cast<int>(row.number()),
                       .multiplications = static_cast<int>(row.number()),
                       .estimated = true,
                       .code_hash = row.text(),
                       .core = row.text(),
                       .cycles = row.real(),
                       .instructions = row.real(),
                       .tools = row.text(),
                       .latency_cycles = row.real(),
                       .workload = row.text(),
                       .counts = row.text(),
                       .note = row.text()});
    }
  });
  return found;
}

}  // namespace zeroword
