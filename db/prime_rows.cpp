#include "db/prime_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace zeroword {
namespace {

constexpr std::size_t primes_per_statement = 500;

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

void insert_some_primes(Connection& connection, const char* table, std::span<const ProvedPrime> primes) {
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
  connection.query(fmt::format(R"(
    INSERT INTO {} (p, m, x, sign, bits, m_bits, word, free_bits, zero_runs, expression, factors, smoothness,
                    cost, proof, certificate, name, scheme, source)
    SELECT p, m, x, sign, bits, m_bits, word, free_bits, zero_runs::int4range[], expression, nullif(factors, ''),
           nullif(smoothness, -1), nullif(cost, -1), proof, nullif(certificate, ''), nullif(name, ''),
           nullif(scheme, ''), nullif(source, '')
    FROM unnest($1::numeric[], $2::numeric[], $3::integer[], $4::integer[], $5::integer[], $6::integer[],
                $7::integer[], $8::integer[], $9::text[], $10::text[], $11::text[], $12::numeric[],
                $13::numeric[], $14::text[], $15::text[], $16::text[], $17::text[], $18::text[])
         AS found (p, m, x, sign, bits, m_bits, word, free_bits, zero_runs, expression, factors, smoothness,
                   cost, proof, certificate, name, scheme, source)
    ON CONFLICT (p) DO NOTHING)",
                               table),
                   parameters);
}

}  // namespace

void insert_primes(Connection& connection, PrimeTable table, std::span<const ProvedPrime> primes) {
  for (std::size_t first = 0; first < primes.size(); first += primes_per_statement) {
    insert_some_primes(connection, table == PrimeTable::kCatalogue ? "primes" : "incoming",
                       primes.subspan(first, std::min(primes_per_statement, primes.size() - first)));
  }
}

}  // namespace zeroword
