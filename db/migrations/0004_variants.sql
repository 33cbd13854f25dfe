-- A prime has two forms, one for each sign, and its words can be seen in any size. `primes` now has a row, or
-- variant, for each sign and word size in which the prime was met. A job shows the variant that it found.
-- Variant 0 stands for the prime, and is nearly always the only one.
ALTER TABLE primes ADD COLUMN variant integer NOT NULL DEFAULT 0,
  DROP CONSTRAINT primes_pkey, ADD PRIMARY KEY (p, variant);
CREATE INDEX further_variants ON primes (variant) WHERE variant <> 0;

-- Each index costs every new prime some microseconds, which a search that tests all its candidates feels. These
-- served only rare orders, or rows that no filter wants.
DROP INDEX primes_by_m_bits, primes_by_sign, primes_by_word, primes_by_capped_smoothness,
  primes_by_spare_bits, primes_by_spare_bits_32, primes_by_spare_bits_64,
  primes_by_zero_words, primes_by_zero_words_32, primes_by_zero_words_64;
CREATE INDEX primes_by_zero_words ON primes (zero_word_count(zero_runs, word), bits, p_lead, x)
  WHERE zero_runs <> '{}';
CREATE INDEX primes_by_zero_words_32 ON primes (zero_word_count(zero_runs, 32), bits, p_lead, x)
  WHERE zero_runs <> '{}';
CREATE INDEX primes_by_zero_words_64 ON primes (zero_word_count(zero_runs, 64), bits, p_lead, x)
  WHERE zero_runs <> '{}';

-- What a search or an import knows of a prime.
CREATE TYPE meeting AS (
  p numeric, m numeric, x integer, sign integer, bits integer, m_bits integer, word integer, free_bits integer,
  zero_runs int4range[], expression text, factors text, smoothness numeric, cost numeric, proof text,
  certificate text, name text, scheme text, source text);

-- As expression_of() in host/number/form.cpp.
CREATE FUNCTION product_expression(x integer, factors text, sign integer) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT CASE x WHEN 1 THEN '2' ELSE '2^' || x::text END || CASE factors WHEN '1' THEN '' ELSE '*' || factors END
         || CASE sign WHEN 1 THEN '+1' ELSE '-1' END
$$;

-- In these three, more is better.
CREATE FUNCTION factors_grade(expression text, x integer, factors text, sign integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT CASE WHEN factors IS NULL THEN 0
              WHEN expression = zeroword_data.product_expression(x, factors, sign) THEN 2 ELSE 1 END
$$;
-- FLINT's proof leaves no certificate that is quick to check.
CREATE FUNCTION proof_grade(proof text) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT CASE proof WHEN 'probable' THEN 0 WHEN 'flint' THEN 1 ELSE 2 END
$$;
-- A wider zero word or free word is the rarer find.
CREATE FUNCTION word_grade(prime primes) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT CASE WHEN zeroword_data.zero_word_count(prime.zero_runs, prime.word) > 0
                OR (prime.m > 1 AND prime.free_bits >= prime.word) THEN prime.word ELSE 0 END
$$;

-- The one rule for a prime that the catalogue has already. No variant loses anything by it, and none is removed.
CREATE FUNCTION meet_again(met meeting) RETURNS void
LANGUAGE plpgsql SET search_path = zeroword_data AS $$
DECLARE
  newest integer;
  better integer;
BEGIN
  -- Nearly always there is nothing to learn, and then no turn to wait for.
  PERFORM FROM primes
  WHERE p = met.p AND sign = met.sign AND word = met.word AND proof_grade(proof) >= proof_grade(met.proof)
    AND factors_grade(expression, x, factors, sign) >= factors_grade(met.expression, met.x, met.factors, met.sign)
    AND (name IS NOT NULL OR met.name IS NULL) AND (scheme IS NOT NULL OR met.scheme IS NULL)
    AND (source IS NOT NULL OR met.source IS NULL);
  IF FOUND THEN RETURN; END IF;

  PERFORM pg_advisory_xact_lock(2054619152, 0);  -- 0x7a770010
  SELECT max(variant) + 1 INTO newest FROM primes WHERE p = met.p;
  INSERT INTO primes (p, m, x, sign, bits, m_bits, word, free_bits, zero_runs, expression, factors, smoothness,
                      cost, proof, certificate, name, scheme, source, variant)
  SELECT (met).*, newest;

  -- Factors belong to a sign; a proof and names belong to the prime.
  UPDATE primes AS own
  SET expression = best.expression, factors = best.factors, smoothness = best.smoothness, cost = best.cost
  FROM (SELECT *, factors_grade(expression, x, factors, sign) AS grade FROM primes
        WHERE p = met.p AND sign = met.sign ORDER BY grade DESC, variant LIMIT 1) AS best
  WHERE own.p = met.p AND own.sign = met.sign
    AND factors_grade(own.expression, own.x, own.factors, own.sign) < best.grade;
  UPDATE primes AS own SET proof = best.proof, certificate = best.certificate
  FROM (SELECT * FROM primes WHERE p = met.p ORDER BY proof_grade(proof) DESC, variant LIMIT 1) AS best
  WHERE own.p = met.p AND proof_grade(own.proof) < proof_grade(best.proof);
  UPDATE primes AS own SET name = best.name, scheme = best.scheme, source = best.source
  FROM (SELECT coalesce(name, met.name) AS name, coalesce(scheme, met.scheme) AS scheme,
               coalesce(source, met.source) AS source FROM primes WHERE p = met.p AND variant = 0) AS best
  WHERE own.p = met.p
    AND (own.name, own.scheme, own.source) IS DISTINCT FROM (best.name, best.scheme, best.source);
  DELETE FROM primes WHERE p = met.p AND variant = newest
    AND EXISTS (SELECT FROM primes WHERE p = met.p AND sign = met.sign AND word = met.word AND variant < newest);

  -- The other sign takes the lead only where it is plainly the better form.
  SELECT other.variant INTO better FROM primes AS other, primes AS lead
  WHERE other.p = met.p AND lead.p = met.p AND lead.variant = 0
    AND CASE WHEN other.sign = lead.sign THEN word_grade(other) > word_grade(lead)
             WHEN lead.factors IS NULL THEN other.factors IS NOT NULL OR other.x > lead.x
             ELSE other.x > lead.x AND other.smoothness <= lead.smoothness END
  ORDER BY other.sign = lead.sign, word_grade(other) DESC, other.variant LIMIT 1;
  IF NOT FOUND THEN RETURN; END IF;
  UPDATE primes SET variant = newest + 1 WHERE p = met.p AND variant = 0;
  UPDATE primes SET variant = 0 WHERE p = met.p AND variant = better;
END
$$;

-- Until now a job showed its primes as they were first stored. The form that it found follows from p and its
-- sign, and its hits have the factors.
DO $$
DECLARE
  finding record;
  met meeting;
  rest numeric;
  run_start integer;
BEGIN
  FOR finding IN
    SELECT findings.p, search_id, searches.sign, searches.word
    FROM findings JOIN searches ON searches.id = search_id JOIN primes ON primes.p = findings.p
    WHERE primes.sign <> searches.sign OR primes.word <> searches.word
       OR factors_grade(expression, x, factors, primes.sign) < 2
    ORDER BY search_id
  LOOP
    SELECT p, m, x, sign, bits, m_bits, finding.word, free_bits, zero_runs, expression, factors, smoothness, cost,
           proof, certificate, name, scheme, source
    INTO met FROM primes WHERE p = finding.p ORDER BY sign = finding.sign DESC LIMIT 1;
    IF met.sign <> finding.sign THEN
      met.sign := finding.sign;
      met.m := met.p - met.sign;
      met.x := 0;
      WHILE met.m % 2 = 0 LOOP
        met.m := div(met.m, 2);
        met.x := met.x + 1;
      END LOOP;
      met.zero_runs := '{}';
      met.free_bits := 16384;
      met.m_bits := 1;
      run_start := 1;
      rest := div(met.m, 2);
      WHILE rest > 0 LOOP
        IF rest % 2 = 1 THEN
          met.free_bits := least(met.free_bits, met.m_bits);
          IF met.m_bits - run_start >= 8 THEN
            met.zero_runs := met.zero_runs || int4range(run_start, met.m_bits);
          END IF;
          run_start := met.m_bits + 1;
        END IF;
        met.m_bits := met.m_bits + 1;
        rest := div(rest, 2);
      END LOOP;
      met.factors := NULL;
    END IF;
    met.factors := coalesce((SELECT factors FROM hits WHERE search_id = finding.search_id AND m = met.m),
                            met.factors);
    met.expression := product_expression(met.x, coalesce(met.factors, met.m::text), met.sign);
    SELECT max(prime), sum(CASE prime WHEN 1 THEN 0 ELSE prime * exponent END) INTO met.smoothness, met.cost
    FROM (SELECT split_part(power, '^', 1)::numeric AS prime,
                 coalesce(nullif(split_part(power, '^', 2), ''), '1')::integer AS exponent
          FROM unnest(string_to_array(met.factors, '*')) AS power) AS powers;
    PERFORM meet_again(met);
  END LOOP;
END
$$;

CREATE OR REPLACE VIEW zeroword.primes AS
SELECT p, expression, x, sign, bits, (word - bits % word) % word AS spare_bits, m, factors, m_bits,
       zero_words(zero_runs, word) AS zero_words, word, smoothness, cost, proof, certificate,
       name, scheme, source,
       ARRAY(SELECT search_id FROM findings
             WHERE findings.p = primes.p AND search_id = ANY (ARRAY(SELECT id FROM searches))
             ORDER BY search_id) AS jobs
FROM primes WHERE variant = 0;
COMMENT ON COLUMN zeroword.primes.word IS 'A word size, in bits, of a search or import that gave it: the widest with a zero or free word, or else the first.';

-- A search for primes that asks for no zero or free word has every candidate as a hit. It adds nothing to
-- `hits`: those that gave a prime follow from its findings. The spec is in its canonical form, which never changes.
ALTER TABLE searches ADD COLUMN stores_every_hit boolean GENERATED ALWAYS AS (
  hits_only OR spec !~ '--zero-words 0( |$)' OR spec ~ '--free-words [1-9]') STORED;

CREATE VIEW hits_of_findings AS
SELECT search_id, m, factors, m_bits, zero_words(zero_runs, searches.word) AS zero_words
FROM searches JOIN findings ON search_id = searches.id
  JOIN primes ON primes.p = findings.p AND primes.sign = searches.sign AND primes.word = searches.word
WHERE NOT stores_every_hit;

CREATE OR REPLACE VIEW zeroword.hits AS
SELECT search_id AS job, m, factors, m_bits, zero_words, word
FROM (SELECT search_id, m, factors, m_bits, zero_words FROM hits
      UNION ALL
      SELECT DISTINCT * FROM hits_of_findings AS found
      WHERE NOT EXISTS (SELECT FROM hits WHERE search_id = found.search_id AND m = found.m)) AS kept
  JOIN (SELECT id AS search_id, word FROM searches) AS search USING (search_id);
COMMENT ON VIEW zeroword.hits IS 'One row for each search and each m that meets its conditions on m. A search that asks for neither zero words, free words nor --hits keeps only the m that gave a prime.';
