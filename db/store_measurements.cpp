// The store's machines and measurements.
#include <algorithm>

#include "db/connection.hpp"
#include "db/store.hpp"

namespace zeroword {

void Store::add_measurements(const Machine& machine, std::span<const Measurement> rows) {
  database_.with_connection([&](Connection& connection) {
    Transaction transaction(connection);
    for (const Measurement& row : rows) {
      if (row.estimated) add_estimate(connection, row);
    }
    if (std::ranges::all_of(rows, &Measurement::estimated)) return transaction.commit();
    // The update changes nothing; it makes RETURNING give the row that was there.
    const Rows stored = connection.query(R"(
      INSERT INTO machines (name, cpu, flags, compiler) VALUES ($1, $2, $3, $4)
      ON CONFLICT (name, cpu, flags, compiler) DO UPDATE SET name = excluded.name RETURNING id)",
                                         {machine.name, machine.cpu, machine.flags, machine.compiler});
    for (const Measurement& row : rows) {
      if (row.estimated) continue;
      connection.query(
          R"(
        INSERT INTO measurements (machine_id, p, expression, op, target, algorithm, ns, ns_low, ns_high,
                                  baseline_ns, radix, multiplications, code_hash, latency_ns, throughput_ns,
                                  workload, counts, note)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, nullif($14::float8, 0),
                nullif($15::float8, 0), nullif($16, ''), nullif($17, ''), nullif($18, '')))",
          {stored[0].number(), row.p, row.expression, row.op, row.target, row.algorithm, row.ns, row.ns_low,
           row.ns_high, row.baseline_ns, row.radix, row.multiplications, row.code_hash, row.latency_ns,
           row.throughput_ns, row.workload, row.counts, row.note});
    }
    transaction.commit();
  });
}

std::vector<Measurement> Store::measurements(const Integer& p) {
  std::vector<Measurement> found;
  database_.with_connection([&](Connection& connection) {
    const Rows rows = connection.query(R"(
      SELECT * FROM (
        SELECT DISTINCT ON (name, op, target, algorithm, radix)
               expression, op, target, algorithm, ns, ns_low, ns_high, baseline_ns, radix, multiplications, name,
               code_hash, latency_ns, throughput_ns, workload, counts, note
        FROM measurements JOIN machines ON machines.id = machine_id WHERE p = $1
        ORDER BY name, op, target, algorithm, radix, measurements.id DESC) AS latest
      ORDER BY op, ns, target, algorithm, name)",
                                       {p});
    for (int i = 0; i < rows.size(); ++i) {
      RowReader row = rows[i];
      found.push_back({.p = p,
                       .expression = row.text(),
                       .op = row.text(),
                       .target = row.text(),
                       .algorithm = row.text(),
                       .ns = row.real(),
                       .ns_low = row.real(),
                       .ns_high = row.real(),
                       .baseline_ns = row.real(),
                       .radix = static_cast<int>(row.number()),
                       .multiplications = static_cast<int>(row.number()),
                       .machine = row.text(),
                       .code_hash = row.text(),
                       .latency_ns = row.real(),
                       .throughput_ns = row.real(),
                       .workload = row.text(),
                       .counts = row.text(),
                       .note = row.text()});
    }
  });
  return found;
}

}  // namespace zeroword
