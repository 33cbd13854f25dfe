-- The first schema. Tables live in zeroword_data and are the program's own; the views in zeroword are
-- for people and scripts. Big integers are numeric: one of 16,384 bits takes 2,476 bytes, and so still
-- fits a B-tree entry (2,704 bytes).

CREATE TABLE searches (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  spec text NOT NULL,
  spec_hash bytea NOT NULL UNIQUE,  -- a spec can be too long for an index
  plan text NOT NULL,
  word integer NOT NULL,
  sign integer NOT NULL,
  hits_only boolean NOT NULL,
  endless boolean NOT NULL,
  results_per_candidate double precision NOT NULL,  -- an estimate
  shards bigint NOT NULL,
  candidates bigint NOT NULL,
  candidates_are_exact boolean NOT NULL,
  shards_done bigint NOT NULL DEFAULT 0,
  candidates_done bigint NOT NULL DEFAULT 0,
  hits bigint NOT NULL DEFAULT 0,
  primes bigint NOT NULL DEFAULT 0,
  settled_below numeric NOT NULL DEFAULT 0,   -- no shard that is still to do has a result at a lesser place
  settled_results bigint NOT NULL DEFAULT 0,  -- the results at those places
  result_limit bigint,
  seconds double precision NOT NULL DEFAULT 0,
  counted_until timestamptz NOT NULL DEFAULT now(),  -- `seconds` covers the running time up to here
  candidates_at_start bigint NOT NULL DEFAULT 0,     -- where the latest run began, for its rate
  seconds_at_start double precision NOT NULL DEFAULT 0,
  engine text NOT NULL DEFAULT '',
  device text NOT NULL DEFAULT '',
  cancelled boolean NOT NULL DEFAULT false,
  stopped boolean NOT NULL DEFAULT false,
  error text,
  created_at timestamptz NOT NULL DEFAULT now(),
  finished_at timestamptz,
  CHECK (shards_done <= shards)
);

-- The ranges of shards that are still to do. A range is deleted by the transaction that stores its results.
CREATE TABLE shards (
  search_id integer NOT NULL REFERENCES searches ON DELETE CASCADE,
  first_shard bigint NOT NULL,
  end_shard bigint NOT NULL,
  attempt bigint NOT NULL DEFAULT 0,
  owner integer,  -- from the sequence `owners`; null while the range is free
  expires_at timestamptz,
  PRIMARY KEY (search_id, first_shard),
  CHECK (first_shard < end_shard),
  CHECK ((owner IS NULL) = (expires_at IS NULL))
);
CREATE SEQUENCE owners AS integer CYCLE;

-- The Slurm job arrays of a search. One is live from its submission until it is known to be of no more use.
CREATE TABLE arrays (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  search_id integer NOT NULL REFERENCES searches ON DELETE CASCADE,
  live boolean NOT NULL DEFAULT true,
  slurm_job bigint,                       -- null until sbatch has answered
  cluster text NOT NULL DEFAULT '',
  routed boolean NOT NULL DEFAULT false,  -- sent to its cluster with sbatch --clusters
  submitter bigint NOT NULL DEFAULT 0,    -- a user id
  result_limit bigint,
  until_seconds double precision,         -- its tasks stop when the search's `seconds` reach this
  task_error text
);
CREATE UNIQUE INDEX live_arrays ON arrays (search_id) WHERE live;

CREATE VIEW live_array_goals AS
SELECT arrays.id, search_id, slurm_job,
       coalesce(settled_results >= arrays.result_limit OR seconds >= until_seconds, false) AS is_met
FROM arrays JOIN searches ON searches.id = search_id WHERE live;

-- `hits` and `findings` are written in bulk, and have no foreign keys, which are checked row by row.
-- A `place` is 2^64 * group + cofactor of a result's Place (host/search/results.hpp), the least where it has several.
CREATE TABLE hits (
  search_id integer NOT NULL,
  m_bits integer NOT NULL,
  m numeric NOT NULL,
  factors text NOT NULL,
  zero_words integer[] NOT NULL,
  place numeric NOT NULL DEFAULT 0,
  PRIMARY KEY (search_id, m)
);
CREATE INDEX hits_by_place ON hits (search_id, place);

-- The number of digits of n, then the first 15. It never falls as n grows, so it stands in for p in indexes.
CREATE FUNCTION leading_digits(n numeric) RETURNS bigint
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
  SELECT length(n::text) * 1000000000000000 + left(n::text, 15)::bigint
$$;

-- cardinality(zero_words(runs, word)), several times as fast.
CREATE FUNCTION zero_word_count(runs int4range[], word integer) RETURNS integer
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
  run int4range;
  words integer := 0;
BEGIN
  FOREACH run IN ARRAY runs LOOP
    words := words + greatest(upper(run) / word - (lower(run) + word - 1) / word, 0);
  END LOOP;
  RETURN words;
END
$$;

-- One row for each prime, however many searches found it, or none.
CREATE TABLE primes (
  p numeric PRIMARY KEY,
  m numeric NOT NULL,
  x integer NOT NULL,
  sign integer NOT NULL CHECK (sign IN (-1, 1)),
  bits integer NOT NULL,
  m_bits integer NOT NULL,
  word integer NOT NULL,           -- in which it is shown when no other is asked for
  free_bits integer NOT NULL,      -- the largest n with m = 1 mod 2^n
  zero_runs int4range[] NOT NULL,  -- the runs of 8 or more zero bits in m, ascending
  expression text NOT NULL,
  factors text,                    -- null, with the next two, where m is not factored
  smoothness numeric,
  cost numeric,
  proof text NOT NULL,
  certificate text,
  name text,                       -- of a published prime, or as an import gave it; so are the next two
  scheme text,
  source text,
  created_at timestamptz NOT NULL DEFAULT now(),
  p_lead bigint GENERATED ALWAYS AS (leading_digits(p)) STORED,
  capped_smoothness integer GENERATED ALWAYS AS (least(smoothness, 2147483647)) STORED  -- the cap for a null too
);

-- One index for each key of db/prime_order.cpp. Ties go by p, for which (bits, p_lead) stands in 12 bytes. A
-- filter on the later columns passes over rows without reading the table. Text is cut to fit an entry.
CREATE INDEX primes_by_size ON primes (bits, p_lead, x, capped_smoothness);
CREATE INDEX primes_by_x ON primes (x, bits, p_lead, capped_smoothness);
CREATE INDEX primes_by_m ON primes (m, bits, p_lead, x, capped_smoothness);
CREATE INDEX primes_by_m_bits ON primes (m_bits, bits, p_lead, x, capped_smoothness);
CREATE INDEX primes_by_smoothness ON primes (smoothness, bits, p_lead, x);
CREATE INDEX primes_by_cost ON primes (cost, bits, p_lead, x, capped_smoothness);
CREATE INDEX primes_by_sign ON primes (sign, bits, p_lead, x);
CREATE INDEX primes_by_word ON primes (word, bits, p_lead, x);
CREATE INDEX primes_by_proof ON primes (proof COLLATE "C", bits, p_lead, x);
CREATE INDEX primes_by_expression ON primes (left(expression, 2400) COLLATE "C", bits, p_lead, x, capped_smoothness);
CREATE INDEX primes_by_factors
  ON primes (left(coalesce(factors, ''), 2400) COLLATE "C", bits, p_lead, x, capped_smoothness);
-- As seen in each prime's own word, and in the two sizes that processors have.
CREATE INDEX primes_by_zero_words ON primes (zero_word_count(zero_runs, word), bits, p_lead, x);
CREATE INDEX primes_by_zero_words_32 ON primes (zero_word_count(zero_runs, 32), bits, p_lead, x);
CREATE INDEX primes_by_zero_words_64 ON primes (zero_word_count(zero_runs, 64), bits, p_lead, x);
CREATE INDEX primes_by_spare_bits ON primes (((word - bits % word) % word), bits, p_lead, x);
CREATE INDEX primes_by_spare_bits_32 ON primes (((32 - bits % 32) % 32), bits, p_lead, x);
CREATE INDEX primes_by_spare_bits_64 ON primes (((64 - bits % 64) % 64), bits, p_lead, x);
-- For the filter alone.
CREATE INDEX primes_by_capped_smoothness ON primes (capped_smoothness);
-- Most primes are in none of these.
CREATE INDEX primes_by_free_bits ON primes (free_bits) WHERE free_bits >= 8;
CREATE INDEX primes_by_name ON primes (left(name, 600) COLLATE "C", bits, p_lead) WHERE name IS NOT NULL;
CREATE INDEX primes_by_scheme ON primes (left(scheme, 600) COLLATE "C", bits, p_lead) WHERE scheme IS NOT NULL;
CREATE INDEX primes_by_source ON primes (left(source, 600) COLLATE "C", bits, p_lead) WHERE source IS NOT NULL;

CREATE TABLE findings (
  search_id integer NOT NULL,
  p numeric NOT NULL,
  place numeric NOT NULL DEFAULT 0,
  PRIMARY KEY (search_id, p)
);
CREATE INDEX findings_by_place ON findings (search_id, place);

CREATE TABLE machines (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL,
  cpu text NOT NULL,
  flags text NOT NULL,
  compiler text NOT NULL,
  UNIQUE (name, cpu, flags, compiler)
);

-- Any prime can be measured, so p need not be in `primes`.
CREATE TABLE measurements (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  machine_id integer NOT NULL REFERENCES machines,
  p numeric NOT NULL,
  expression text NOT NULL,
  op text NOT NULL,
  target text NOT NULL,
  algorithm text NOT NULL,
  ns double precision NOT NULL,
  ns_low double precision NOT NULL,
  ns_high double precision NOT NULL,
  baseline_ns double precision NOT NULL,
  radix integer NOT NULL,
  multiplications integer NOT NULL,
  latency_ns double precision,
  throughput_ns double precision,
  workload text,
  counts text,
  note text,
  code_hash text NOT NULL,
  measured_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX measurements_by_prime ON measurements (p);

-- From a model of a core, so of no machine. As in `measurements`, p need not be in `primes`.
CREATE TABLE estimates (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  p numeric NOT NULL,
  expression text NOT NULL,
  op text NOT NULL,
  target text NOT NULL,
  algorithm text NOT NULL,
  radix integer NOT NULL,
  multiplications integer NOT NULL,
  core text NOT NULL,
  cycles double precision NOT NULL,
  instructions double precision NOT NULL,
  latency_cycles double precision,
  workload text,
  counts text,
  note text,
  tools text NOT NULL,
  code_hash text NOT NULL,
  estimated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX estimates_by_prime ON estimates (p);

-- The answers to calls that had a request id.
CREATE TABLE requests (
  id text PRIMARY KEY,
  fingerprint text NOT NULL,
  answer text NOT NULL,
  expires_at timestamptz NOT NULL DEFAULT now() + interval '24 hours'
);
CREATE INDEX requests_by_expiry ON requests (expires_at);

-- Who is alive. A process that works on a search holds two shared advisory locks, which the server drops
-- when the process dies: (0x7a770001, the search) and (0x7a770002, its number as an owner).
CREATE VIEW presence AS
SELECT CASE classid WHEN 2054619137 THEN 'search' ELSE 'owner' END AS kind, objid::bigint AS id
FROM pg_locks
WHERE locktype = 'advisory' AND objsubid = 2 AND classid IN (2054619137, 2054619138) AND granted
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database());

-- The lowest and the highest bit of m are set, so every word inside a run lies strictly between the lowest
-- and the highest word.
CREATE FUNCTION zero_words(runs int4range[], word integer) RETURNS integer[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
  SELECT ARRAY(SELECT generate_series((lower(run) + word - 1) / word, upper(run) / word - 1)
               FROM unnest(runs) AS run)
$$;

CREATE SCHEMA IF NOT EXISTS zeroword;

CREATE VIEW zeroword.jobs AS
SELECT id AS job, state, spec, hits_only, CASE WHEN NOT endless THEN candidates END AS candidates,
       candidates_are_exact, candidates_done, hits, primes, seconds, rate,
       CASE WHEN state = 'running' AND rate > 0 AND NOT endless
            THEN (candidates - candidates_done) / rate END AS seconds_left,
       engine, device, CASE WHEN state = 'failed' THEN error END AS error, created_at, finished_at,
       endless, CASE WHEN endless THEN candidates_done * results_per_candidate END AS expected_results,
       result_limit, settled_results, slurm_job
FROM (SELECT *,
             CASE WHEN finished_at IS NOT NULL THEN 'finished'
                  WHEN cancelled THEN 'cancelled'
                  WHEN id IN (SELECT id FROM presence WHERE kind = 'search') THEN 'running'
                  WHEN is_met THEN 'stopped'
                  WHEN slurm_job IS NOT NULL THEN 'queued'
                  WHEN error IS NOT NULL THEN 'failed'
                  WHEN stopped THEN 'stopped'
                  ELSE 'interrupted' END AS state,
             coalesce((candidates_done - candidates_at_start) / nullif(seconds - seconds_at_start, 0), 0) AS rate
      FROM searches
      LEFT JOIN (SELECT search_id AS id, slurm_job, is_met FROM live_array_goals) AS goal USING (id)) AS search;
COMMENT ON VIEW zeroword.jobs IS 'One row for each search, with its progress.';
COMMENT ON COLUMN zeroword.jobs.job IS 'The id that `zeroword jobs` and --job take.';
COMMENT ON COLUMN zeroword.jobs.state IS 'queued (on Slurm), running, stopped (by --limit or --time), interrupted, cancelled, failed or finished.';
COMMENT ON COLUMN zeroword.jobs.spec IS 'The flags of `zeroword search`, in their canonical form.';
COMMENT ON COLUMN zeroword.jobs.hits_only IS 'True where no primality was tested (--hits).';
COMMENT ON COLUMN zeroword.jobs.candidates IS 'The values of m to cover; null where the search is endless.';
COMMENT ON COLUMN zeroword.jobs.candidates_are_exact IS 'False where `candidates` is an estimate.';
COMMENT ON COLUMN zeroword.jobs.candidates_done IS 'The committed share of `candidates`; an estimate until the end.';
COMMENT ON COLUMN zeroword.jobs.hits IS 'Hits committed so far.';
COMMENT ON COLUMN zeroword.jobs.primes IS 'Primes committed so far.';
COMMENT ON COLUMN zeroword.jobs.seconds IS 'Time spent running, over all its runs.';
COMMENT ON COLUMN zeroword.jobs.rate IS 'Candidates a second since it was last started.';
COMMENT ON COLUMN zeroword.jobs.seconds_left IS 'An estimate, while it runs.';
COMMENT ON COLUMN zeroword.jobs.engine IS 'The engine of the process that last started it.';
COMMENT ON COLUMN zeroword.jobs.device IS 'The device of that process.';
COMMENT ON COLUMN zeroword.jobs.error IS 'Why it failed.';
COMMENT ON COLUMN zeroword.jobs.created_at IS 'When it was first submitted.';
COMMENT ON COLUMN zeroword.jobs.finished_at IS 'When its last shard was committed.';
COMMENT ON COLUMN zeroword.jobs.endless IS 'True where it finds some results, not all, and never finishes.';
COMMENT ON COLUMN zeroword.jobs.expected_results IS 'Of an endless search: the estimated yield of `candidates_done`.';
COMMENT ON COLUMN zeroword.jobs.slurm_job IS 'Slurm''s id of the job array that works on it, while there is one.';
COMMENT ON COLUMN zeroword.jobs.result_limit IS 'The --limit of the last request for it.';
COMMENT ON COLUMN zeroword.jobs.settled_results IS 'How many results are known to be the first, in the order of --limit.';

CREATE VIEW zeroword.hits AS
SELECT search_id AS job, m, factors, m_bits, zero_words, word
FROM hits JOIN (SELECT id AS search_id, word FROM searches) AS search USING (search_id);
COMMENT ON VIEW zeroword.hits IS 'One row for each search and each m that meets its conditions on m.';
COMMENT ON COLUMN zeroword.hits.job IS 'The search that found it.';
COMMENT ON COLUMN zeroword.hits.m IS 'The odd part of p - sign.';
COMMENT ON COLUMN zeroword.hits.factors IS 'The factors of m, as in 3^154*5^5*43.';
COMMENT ON COLUMN zeroword.hits.m_bits IS 'The bit length of m.';
COMMENT ON COLUMN zeroword.hits.zero_words IS 'The indices of the zero words of m, from 0 at the lowest word.';
COMMENT ON COLUMN zeroword.hits.word IS 'The word size of the search, in bits.';

CREATE VIEW zeroword.primes AS
SELECT p, expression, x, sign, bits, (word - bits % word) % word AS spare_bits, m, factors, m_bits,
       zero_words(zero_runs, word) AS zero_words, word, smoothness, cost, proof, certificate,
       name, scheme, source,
       ARRAY(SELECT search_id FROM findings
             WHERE findings.p = primes.p AND search_id = ANY (ARRAY(SELECT id FROM searches))
             ORDER BY search_id) AS jobs
FROM primes;
COMMENT ON VIEW zeroword.primes IS 'One row for each prime p = 2^x*m + sign, however many searches found it.';
COMMENT ON COLUMN zeroword.primes.p IS 'The prime.';
COMMENT ON COLUMN zeroword.primes.expression IS 'p in the notation that every command reads.';
COMMENT ON COLUMN zeroword.primes.x IS 'The power of 2.';
COMMENT ON COLUMN zeroword.primes.sign IS '-1 or 1.';
COMMENT ON COLUMN zeroword.primes.bits IS 'The bit length of p.';
COMMENT ON COLUMN zeroword.primes.spare_bits IS '(-bits) mod word.';
COMMENT ON COLUMN zeroword.primes.m IS 'The odd part of p - sign.';
COMMENT ON COLUMN zeroword.primes.factors IS 'The factors of m, as in 3^154*5^5*43.';
COMMENT ON COLUMN zeroword.primes.m_bits IS 'The bit length of m.';
COMMENT ON COLUMN zeroword.primes.zero_words IS 'The indices of the zero words of m, from 0 at the lowest word.';
COMMENT ON COLUMN zeroword.primes.word IS 'The word size, in bits, of the search or import that first gave it.';
COMMENT ON COLUMN zeroword.primes.smoothness IS 'The largest prime factor of m.';
COMMENT ON COLUMN zeroword.primes.cost IS 'The sum of exponent * prime over the factors of m.';
COMMENT ON COLUMN zeroword.primes.proof IS 'How p was proved prime.';
COMMENT ON COLUMN zeroword.primes.certificate IS 'The proof, as `zeroword verify --check` reads it.';
COMMENT ON COLUMN zeroword.primes.name IS 'Its published name, or the one that an import gave it.';
COMMENT ON COLUMN zeroword.primes.scheme IS 'The scheme that uses it.';
COMMENT ON COLUMN zeroword.primes.source IS 'Where it was published, or how it was found.';
COMMENT ON COLUMN zeroword.primes.jobs IS 'The searches that found it.';

CREATE VIEW zeroword.measurements AS
SELECT p, expression, op, target, algorithm, ns, ns_low, ns_high,
       CASE WHEN workload IS NULL THEN baseline_ns END AS baseline_ns, radix,
       CASE WHEN workload IS NULL THEN multiplications END AS multiplications,
       name AS machine, false AS estimated, latency_ns, throughput_ns, workload, counts, note,
       cpu, flags, compiler, code_hash, measured_at
FROM measurements JOIN machines ON machines.id = machine_id;
COMMENT ON VIEW zeroword.measurements IS 'One row for each kernel or part of a workload, and each time that it was measured.';
COMMENT ON COLUMN zeroword.measurements.p IS 'The prime, which need not be in `primes`.';
COMMENT ON COLUMN zeroword.measurements.expression IS 'p in the notation that every command reads.';
COMMENT ON COLUMN zeroword.measurements.op IS 'The operation, such as reduce.';
COMMENT ON COLUMN zeroword.measurements.target IS 'The instruction set, such as avx2.';
COMMENT ON COLUMN zeroword.measurements.algorithm IS 'The recipe of the kernel.';
COMMENT ON COLUMN zeroword.measurements.ns IS 'Nanoseconds per element, in a chain of dependent calls.';
COMMENT ON COLUMN zeroword.measurements.ns_low IS 'The low end of the interval around ns.';
COMMENT ON COLUMN zeroword.measurements.ns_high IS 'Its high end. Rows whose intervals overlap are a tie.';
COMMENT ON COLUMN zeroword.measurements.baseline_ns IS 'The time of GMP for the same operation, in the same run.';
COMMENT ON COLUMN zeroword.measurements.radix IS 'Bits in a limb.';
COMMENT ON COLUMN zeroword.measurements.multiplications IS 'Limb products per element.';
COMMENT ON COLUMN zeroword.measurements.machine IS 'The name of the machine.';
COMMENT ON COLUMN zeroword.measurements.estimated IS 'False: these figures are from a clock. See the view `estimates`.';
COMMENT ON COLUMN zeroword.measurements.latency_ns IS 'Nanoseconds of one dependent call, however many elements it holds.';
COMMENT ON COLUMN zeroword.measurements.throughput_ns IS 'Nanoseconds per element in independent calls.';
COMMENT ON COLUMN zeroword.measurements.workload IS 'The workload of which op is a part; null for a kernel.';
COMMENT ON COLUMN zeroword.measurements.counts IS 'The field operations of that part, as in mul=1275 sqr=1020.';
COMMENT ON COLUMN zeroword.measurements.note IS 'What is to be shown with the row.';
COMMENT ON COLUMN zeroword.measurements.cpu IS 'The model of the processor.';
COMMENT ON COLUMN zeroword.measurements.flags IS 'Its instruction sets that matter to kernels.';
COMMENT ON COLUMN zeroword.measurements.compiler IS 'The compiler of the kernel.';
COMMENT ON COLUMN zeroword.measurements.code_hash IS 'A hash of the source text of the kernel.';
COMMENT ON COLUMN zeroword.measurements.measured_at IS 'When it was stored.';

CREATE VIEW zeroword.estimates AS
SELECT p, expression, op, target, algorithm, core, cycles, instructions, radix,
       CASE WHEN workload IS NULL THEN multiplications END AS multiplications,
       true AS estimated, latency_cycles, workload, counts, note, tools, code_hash, estimated_at
FROM estimates;
COMMENT ON VIEW zeroword.estimates IS 'One row for each kernel or part of a workload, and each time that it was estimated for a core.';
COMMENT ON COLUMN zeroword.estimates.p IS 'The prime, which need not be in `primes`.';
COMMENT ON COLUMN zeroword.estimates.expression IS 'p in the notation that every command reads.';
COMMENT ON COLUMN zeroword.estimates.op IS 'The operation, such as reduce.';
COMMENT ON COLUMN zeroword.estimates.target IS 'The instruction set, such as armv7.';
COMMENT ON COLUMN zeroword.estimates.algorithm IS 'The recipe of the kernel.';
COMMENT ON COLUMN zeroword.estimates.core IS 'The core that was modelled, such as cortex-a9.';
COMMENT ON COLUMN zeroword.estimates.cycles IS 'Cycles per element in independent calls, as llvm-mca estimates them.';
COMMENT ON COLUMN zeroword.estimates.instructions IS 'Instructions executed per element.';
COMMENT ON COLUMN zeroword.estimates.radix IS 'Bits in a limb.';
COMMENT ON COLUMN zeroword.estimates.multiplications IS 'Limb products per element.';
COMMENT ON COLUMN zeroword.estimates.estimated IS 'True: these figures are from a model, not from a clock.';
COMMENT ON COLUMN zeroword.estimates.latency_cycles IS 'Cycles of one call alone, however many elements it holds.';
COMMENT ON COLUMN zeroword.estimates.workload IS 'The workload of which op is a part; null for a kernel.';
COMMENT ON COLUMN zeroword.estimates.counts IS 'The field operations of that part, as in mul=1275 sqr=1020.';
COMMENT ON COLUMN zeroword.estimates.note IS 'What is to be shown with the row.';
COMMENT ON COLUMN zeroword.estimates.tools IS 'The versions of llvm-mca and of the compiler.';
COMMENT ON COLUMN zeroword.estimates.code_hash IS 'A hash of the source text of the kernel.';
COMMENT ON COLUMN zeroword.estimates.estimated_at IS 'When it was stored.';
