"""Fills a scratch catalogue, by SQL, with rows that have the shape of primes and are not primes."""

# Job 1 has every second row. Sizes, x and smoothness go together as they do in real searches, a row in 100
# has two zero words, one in 1,000 a free word, one in 50 no factors, and one in 200 a name.
ROWS = """
SET search_path = zeroword_data;
SELECT setseed(0.5);
INSERT INTO searches (spec, spec_hash, plan, word, sign, hits_only, endless, results_per_candidate, shards,
                      candidates, candidates_are_exact, finished_at)
VALUES ('synthetic', '', '', 32, -1, false, false, 0, 0, 0, true, now());
WITH power AS MATERIALIZED (
  SELECT array_agg(trunc(2::numeric ^ n) ORDER BY n) AS two FROM generate_series(1, 512) AS n),
draw AS MATERIALIZED (
  SELECT i, x, x - 10 + (random() * 20)::int AS m_bits, 1 + (random() * 8)::int AS j, random() AS fraction,
         (ARRAY[13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53])[1 + (10 * sqrt(random()))::int] AS largest,
         format('3^%s*5^%s*7^%s*11^%s', (random() * 200)::int, (random() * 60)::int, (random() * 40)::int,
                (random() * 30)::int) AS factors
  FROM (SELECT i, 352 + 32 * (random() * 4)::int AS x FROM generate_series(1, {rows}) AS i) AS sized),
made AS MATERIALIZED (
  SELECT draw.*, two[x] AS shift,
         two[m_bits - 1] + (fraction * 2 ^ 50)::bigint * two[m_bits - 52] + 2 * i + 1 AS m
  FROM draw, power)
INSERT INTO primes (p, m, x, sign, bits, m_bits, word, free_bits, zero_runs, expression, factors, smoothness,
                    cost, proof, name, source)
SELECT m * shift - 1, m, x, -1, x + m_bits, m_bits, 32, CASE WHEN i % 1000 = 0 THEN 32 ELSE 1 + i % 5 END,
       ARRAY[int4range(32 * j - 1, 32 * j + CASE WHEN i % 100 = 0 THEN 65 ELSE 33 END)],
       format('2^%s*%s*%s-1', x, factors, largest), CASE WHEN i % 50 <> 1 THEN factors END,
       CASE WHEN i % 50 <> 1 THEN largest END,
       CASE WHEN i % 50 <> 1 THEN m_bits * 2 + (random() * 20 * largest)::int END, 'synthetic',
       CASE WHEN i % 200 = 0 THEN 'synthetic ' || i % 7 END, CASE WHEN i % 200 = 0 THEN 'synthetic' END
FROM made;
INSERT INTO findings (search_id, p) SELECT 1, p FROM primes WHERE m % 4 = 1;
"""

# Building an index is much faster than growing it.
IN_BULK = """
SET maintenance_work_mem = '256MB';
CREATE TEMPORARY TABLE kept AS
  SELECT indexname, indexdef FROM pg_indexes WHERE tablename = 'primes' AND indexname LIKE 'primes_by%';
DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT indexname FROM kept LOOP EXECUTE 'DROP INDEX zeroword_data.' || name; END LOOP; END $$;
{rows}
DO $$ DECLARE text text; BEGIN FOR text IN SELECT indexdef FROM kept LOOP EXECUTE text; END LOOP; END $$;
ANALYZE primes, findings;
"""


def fill(zeroword, rows):
    zeroword.sql(IN_BULK.format(rows=ROWS.format(rows=rows)))
