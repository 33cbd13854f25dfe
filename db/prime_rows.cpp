#include "db/prime_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace zeroword {
namespace {

constexpr std::size_t primes_per_statement = 500;

// The fields of the SQL type `meeting`.
constexpr auto meeting_columns = R"(
  p, m, x, sign, bits, m_bits, word, free_bits, zero_runs, expression, factors, smoothness, cost, proof,
  certificate, name, scheme, source)";

// A table of those and `turn`, made of the parameters that meeting_arrays gives.
const std::string meetings_in_arrays = fmt::format(R"((
  SELECT p, m, x, sign, bits, m_bits, word, free_bits, zero_runs::int4range[], expression, nullif(factors, ''),
         nullif(smoothness, -1), nullif(cost, -1), proof, nullif(certificate, ''), nullif(name, ''),
         nullif(scheme, ''), nullif(source, ''), turn
  FROM unnest($1::numeric[], $2::numeric[], $3::integer[], $4::integer[], $5::integer[], $6::integer[],
              $7::integer[], $8::integer[], $9::text[], $10::text[], $11::text[], $12::numeric[],
              $13::numeric[], $14::text[], $15::text[], $16::text[], $17::text[], $18::text[])
       WITH ORDINALITY AS given ({0}, turn)) AS met ({0}, turn))",
                                                   meeting_columns);

// The runs of zero bits that can hold a word of the smallest size, as an int4range[].
std::string zero_runs(const Integer& m) {
  constexpr int smallest_word = 8;
  ArrayText runs;
  int base = 0, start = 0;
  for (std::uint64_t word : m.limbs(64)) {
    for (; word != 0; word &= word - 1) {
      const int bit = base + std::countr_zero(word);
      if (bit - start >= smallest_word) runs.add(fmt::format("[{},{})", start, bit));
      start = bit + 1;
    }
    base += 64;
  }
  return runs.text();
}

int free_bits(const Integer& m) {
  constexpr int longest_number = 16384;
  return m == 1 ? longest_number : (m - 1).trailing_zeros();
}

// The statement's worth of primes that begins at `first`.
std::vector<Parameter> meeting_arrays(std::span<const ProvedPrime> primes, std::size_t first) {
  primes = primes.subspan(first, std::min(primes_per_statement, primes.size() - first));
  constexpr std::size_t width = 18;
  std::array<ArrayText, width> columns;
  for (const auto& [prime, certificate] : primes) {
    const std::array<Parameter, width> row{prime.p,
                                           prime.m,
                                           prime.x,
                                           prime.sign,
                                           prime.bits,
                                           prime.m_bits,
                                           prime.word,
                                           free_bits(prime.m),
                                           zero_runs(prime.m),
                                           prime.expression,
                                           prime.factors,
                                           prime.smoothness.value_or(-1),
                                           prime.cost.value_or(-1),
                                           prime.proof,
                                           certificate,
                                           prime.name,
                                           prime.scheme,
                                           prime.source};
    for (std::size_t i = 0; i < width; ++i) columns[i].add(row[i]);
  }
  std::vector<Parameter> parameters;
  parameters.reserve(width);
  for (const ArrayText& column : columns) parameters.emplace_back(column.text());
  return parameters;
}

// The first step. Everyone inserts in the order of p, and so nobody waits in a circle.
std::uint64_t add_new_primes(Connection& connection, const std::string& meetings,
                             const std::vector<Parameter>& parameters = {}) {
  const std::string statement = fmt::format(R"(
    WITH added AS (
      INSERT INTO primes ({0}) SELECT {0} FROM {1} ORDER BY p, turn ON CONFLICT (p, variant) DO NOTHING RETURNING 1)
    SELECT count(*) FROM added)",
                                            meeting_columns, meetings);
  return connection.query(statement, parameters)[0].number();
}

// The second step. It may take a lock that others wait for, so no first step may follow it.
void meet_known_primes(Connection& connection, const std::string& meetings,
                       const std::vector<Parameter>& parameters = {}) {
  connection.query(
      fmt::format("SELECT count(meet_again(ROW({}))) FROM (SELECT * FROM {} ORDER BY turn) AS in_turn",
                  meeting_columns, meetings),
      parameters);
}

}  // namespace

void merge_primes(Connection& connection, std::vector<ProvedPrime> primes) {
  std::ranges::stable_sort(primes, [](const auto& a, const auto& b) { return a.record.p < b.record.p; });
  std::vector<std::vector<Parameter>> with_known_primes;
  for (std::size_t first = 0; first < primes.size(); first += primes_per_statement) {
    std::vector<Parameter> arrays = meeting_arrays(primes, first);
    if (add_new_primes(connection, meetings_in_arrays, arrays) <
        std::min(primes_per_statement, primes.size() - first))
      with_known_primes.push_back(std::move(arrays));
  }
  for (const auto& arrays : with_known_primes) meet_known_primes(connection, meetings_in_arrays, arrays);
}

void begin_staging(Connection& connection) {
  connection.execute(
      "CREATE TEMPORARY TABLE incoming (LIKE meeting, turn bigint GENERATED ALWAYS AS IDENTITY)");
}

void stage_primes(Connection& connection, std::span<const ProvedPrime> primes) {
  const std::string statement = fmt::format("INSERT INTO incoming ({0}) SELECT {0} FROM {1} ORDER BY turn",
                                            meeting_columns, meetings_in_arrays);
  for (std::size_t first = 0; first < primes.size(); first += primes_per_statement)
    connection.query(statement, meeting_arrays(primes, first));
}

std::uint64_t merge_staged_primes(Connection& connection) {
  const std::uint64_t added = add_new_primes(connection, "incoming");
  if (std::cmp_less(added, connection.query("SELECT count(*) FROM incoming")[0].number()))
    meet_known_primes(connection, "incoming");
  return added;
}

}  // namespace zeroword
