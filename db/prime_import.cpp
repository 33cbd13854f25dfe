#include "db/prime_import.hpp"

namespace zeroword {

PrimeImport::PrimeImport(Database& database) : connection_(database.connect()) {
  connection_.execute("CREATE TEMPORARY TABLE incoming (LIKE primes INCLUDING DEFAULTS, PRIMARY KEY (p))");
}

void PrimeImport::add(std::span<const ProvedPrime> primes) {
  insert_primes(connection_, PrimeTable::kIncoming, primes);
}

std::uint64_t PrimeImport::commit() {
  // One statement, in the order in which searches insert, so that it cannot deadlock with them. The xmax of a
  // row that was inserted, not updated, is 0.
  return connection_
      .query(R"(
    WITH written AS (
      INSERT INTO primes (p, m, x, sign, bits, m_bits, word, free_bits, zero_runs, expression, factors, smoothness,
                          cost, proof, certificate, name, scheme, source)
      SELECT p, m, x, sign, bits, m_bits, word, free_bits, zero_runs, expression, factors, smoothness,
             cost, proof, certificate, name, scheme, source
      FROM incoming ORDER BY p
      ON CONFLICT (p) DO UPDATE
        SET name = excluded.name, scheme = coalesce(primes.scheme, excluded.scheme),
            source = coalesce(primes.source, excluded.source)
        WHERE primes.name IS NULL AND excluded.name IS NOT NULL
      RETURNING xmax = 0 AS is_new)
    SELECT count(*) FROM written WHERE is_new)")[0]
      .number();
}

}  // namespace zeroword
