-- A --limit and a --time belong to the request that gave them, so each request for a search has a row.
CREATE TABLE goals (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  search_id integer NOT NULL REFERENCES searches ON DELETE CASCADE,
  result_limit bigint,
  until_seconds double precision,           -- met when the search's `seconds` reach this; 0 once it is closed
  detached boolean NOT NULL DEFAULT false,  -- it was left with a server, and outlives whoever made it
  owner integer,                            -- the process that works for it, as in `shards`
  array_id integer                          -- or the array; no foreign key, since a backup has no arrays
);
CREATE INDEX goals_by_search ON goals (search_id);

-- What is known of the earlier requests: a live array's, or else the last one. An endless search without a
-- limit was bounded by a --time, if at all, which was not kept.
INSERT INTO goals (search_id, result_limit, until_seconds, array_id)
SELECT search_id, result_limit, until_seconds, id FROM arrays WHERE live;
INSERT INTO goals (search_id, result_limit, until_seconds, detached)
SELECT id, result_limit, CASE WHEN stopped OR cancelled OR finished_at IS NOT NULL THEN 0 END,
       error IS NULL AND (NOT endless OR result_limit IS NOT NULL)
FROM searches WHERE id NOT IN (SELECT search_id FROM goals);

-- The requests that are not yet content. One is attended while a process or an array works for it.
CREATE VIEW open_goals AS
SELECT goals.*,
       coalesce(owner IN (SELECT id FROM presence WHERE kind = 'owner') OR
                array_id IN (SELECT id FROM arrays WHERE live), false) AS is_attended
FROM goals JOIN searches ON searches.id = search_id
WHERE finished_at IS NULL
  AND NOT coalesce(settled_results >= goals.result_limit OR seconds >= until_seconds, false);

CREATE OR REPLACE VIEW live_array_goals AS
SELECT id, search_id, slurm_job,
       NOT EXISTS (SELECT FROM open_goals WHERE search_id = arrays.search_id AND array_id = arrays.id) AS is_met
FROM arrays WHERE live;

CREATE OR REPLACE VIEW zeroword.jobs AS
SELECT id AS job, state, spec, hits_only, CASE WHEN NOT endless THEN candidates END AS candidates,
       candidates_are_exact, candidates_done, hits, primes, seconds, rate,
       CASE WHEN state = 'running' AND rate > 0 AND NOT endless
            THEN (candidates - candidates_done) / rate END AS seconds_left,
       engine, device, CASE WHEN state = 'failed' THEN error END AS error, created_at, finished_at,
       endless, CASE WHEN endless THEN candidates_done * results_per_candidate END AS expected_results,
       result_limit, settled_results, slurm_job
FROM searches
LEFT JOIN (SELECT search_id AS id, slurm_job, is_met FROM live_array_goals) AS live_array USING (id),
LATERAL (SELECT CASE WHEN finished_at IS NOT NULL THEN 'finished'
                     WHEN cancelled THEN 'cancelled'
                     WHEN id IN (SELECT id FROM presence WHERE kind = 'search') THEN 'running'
                     WHEN slurm_job IS NOT NULL AND NOT is_met THEN 'queued'
                     WHEN EXISTS (SELECT FROM goals WHERE search_id = searches.id)
                          AND NOT EXISTS (SELECT FROM open_goals WHERE search_id = searches.id) THEN 'stopped'
                     WHEN error IS NOT NULL THEN 'failed'
                     ELSE 'interrupted' END AS state,
                coalesce((candidates_done - candidates_at_start) / nullif(seconds - seconds_at_start, 0), 0) AS rate
        ) AS derived;
COMMENT ON COLUMN zeroword.jobs.result_limit IS 'The largest --limit of the requests for it; null where one had none.';

-- A process that is slow to look learns from the count that it was cancelled, though a later request has
-- lifted that.
ALTER TABLE searches DROP COLUMN stopped, ADD COLUMN cancellations integer NOT NULL DEFAULT 0;
ALTER TABLE arrays DROP COLUMN result_limit, DROP COLUMN until_seconds;
