#include "db/result_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

#include "db/prime_rows.hpp"

namespace zeroword {
namespace {

constexpr std::size_t copy_chunk_bytes = 1 << 16;

// Every field is made of digits and the signs * ^ { , }, so none needs escaping.
void copy_hits(Connection& connection, const ResultTarget& target, std::span<const Hit> hits) {
  // In the order of the index, each of whose pages is then visited once.
  std::vector<const Hit*> sorted;
  sorted.reserve(hits.size());
  for (const Hit& hit : hits) sorted.push_back(&hit);
  std::ranges::sort(sorted, [](const Hit* a, const Hit* b) { return a->m < b->m; });

  connection.begin_copy("COPY hits (search_id, m, factors, m_bits, zero_words, place) FROM STDIN");
  std::string chunk;
  for (const Hit* hit : sorted) {
    chunk += fmt::format(FMT_COMPILE("{}\t{}\t{}\t{}\t{{{}}}\t{}\n"), target.job, hit->m.decimal(),
                         hit->factors.text(), hit->m.bits(), fmt::join(hit->zero_words, ","),
                         target.hits_only ? place_text(hit->place) : "\\N");
    if (chunk.size() < copy_chunk_bytes) continue;
    connection.copy(chunk);
    chunk.clear();
  }
  connection.copy(chunk);
  connection.end_copy();
}

// Gives the number of rows that `insertion` adds to `table`. A row that is there already takes the lesser
// place.
std::uint64_t merge_rows(Connection& connection, const char* table, const char* key, const char* insertion,
                         const std::vector<Parameter>& parameters) {
  // A row that was updated, not inserted, is locked, and so has an xmax.
  const std::string statement = fmt::format(R"(
    WITH merged AS (
      INSERT INTO {0} {2}
      ON CONFLICT (search_id, {1}) DO UPDATE SET place = excluded.place WHERE excluded.place < {0}.place
      RETURNING xmax = 0 AS is_new)
    SELECT count(*) FROM merged WHERE is_new)",
                                            table, key, insertion);
  return connection.query(statement, parameters)[0].number();
}

std::uint64_t merge_hits(Connection& connection, const ResultTarget& target, std::span<const Hit> hits) {
  ArrayText values, factors, lengths, words, places;
  for (const Hit& hit : hits) {
    values.add(hit.m);
    factors.add(hit.factors.text());
    lengths.add(hit.m.bits());
    words.add(fmt::format("{{{}}}", fmt::join(hit.zero_words, ",")));
    places.add(place_text(hit.place));
  }
  return merge_rows(connection, "hits", "m", R"((search_id, m, factors, m_bits, zero_words, place)
    SELECT DISTINCT ON (m) $1::integer, m, factors, m_bits, zero_words::integer[],
           CASE WHEN $7::boolean THEN place END
    FROM unnest($2::numeric[], $3::text[], $4::integer[], $5::text[], $6::numeric[])
         AS found (m, factors, m_bits, zero_words, place)
    ORDER BY m, found.place)",
                    {target.job, values.text(), factors.text(), lengths.text(), words.text(), places.text(),
                     target.hits_only});
}

// Gives the number of hits that are new to the job.
std::uint64_t write_hits(Connection& connection, const ResultTarget& target, std::span<const Hit> hits) {
  if (!connection.query("SELECT stores_every_hit FROM searches WHERE id = $1", {target.job})[0].boolean())
    return std::ranges::count(hits, false, &Hit::is_repeat);
  if (target.may_repeat) {
    connection.query("SELECT FROM searches WHERE id = $1 FOR NO KEY UPDATE", {target.job});
    return merge_hits(connection, target, hits);
  }
  copy_hits(connection, target, hits);
  return hits.size();
}

}  // namespace

std::string place_text(const Place& place) {
  return fmt::format("{}", static_cast<__uint128_t>(place.group) << 64 | place.cofactor);
}

NewResults write_results(Connection& connection, const ResultTarget& target, std::span<const Hit> hits) {
  if (hits.empty()) return {};
  NewResults added{.hits = write_hits(connection, target, hits)};

  std::vector<ProvedPrime> primes;
  ArrayText values, places;
  for (const Hit& hit : hits) {
    std::vector<PrimeRecord> records = prime_records(hit, target.word, target.sign);
    for (std::size_t i = 0; i < records.size(); ++i) {
      values.add(records[i].p);
      places.add(place_text(hit.place));
      primes.push_back({std::move(records[i]), hit.primes[i].proof.certificate});
    }
  }
  if (primes.empty()) return added;
  merge_primes(connection, std::move(primes));
  added.primes = merge_rows(connection, "findings", "p", R"((search_id, p, place)
    SELECT $1::integer, p, min(place) FROM unnest($2::numeric[], $3::numeric[]) AS found (p, place)
    GROUP BY p ORDER BY p)",
                            {target.job, values.text(), places.text()});
  return added;
}

}  // namespace zeroword
