"""Primes that several searches and imports meet, the hits that are kept, and deleting a job."""

import json
import re

import naive
import pytest
from harness import ENDLESS, PAPER_765, ROOT, finish, fresh_zeroword

MINUS = ["--cofactor", "1..4095", "--x", 1]
PLUS = ["--cofactor", "1..15", "--x", 8, "--sign", "+1"]
BY_COFACTOR = ["--fixed", "3^154*5^5*7^22*11^6*17^3*29^3*37^2", "--cofactor", "41..45", "--x", 384]
BY_ZERO_WORD = ["--primes", "3..13", "--fixed", "3^150*17^3*29^3*37^2*43", "--x", 384]
HARD = "(2^521-1)*(2^607-1)*(2^1279-1)"
BY_HARD_FACTORS = ["--fixed", HARD, "--cofactor", 2135, "--x", 64]
HARD_PRIME = 2**64 * (2**521 - 1) * (2**607 - 1) * (2**1279 - 1) * 2135 - 1
ORDERS = pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])


@pytest.fixture(scope="module")
def home():
    with fresh_zeroword() as fresh:
        yield fresh


@pytest.fixture
def empty(home):
    """An empty catalogue, without the second that a new database takes."""
    home.sql(
        "set search_path = zeroword_data; truncate searches, hits, findings, primes restart identity cascade"
    )
    return home


def by_p(rows):
    return sorted(rows, key=lambda row: int(row["p"], 16))


def expressions(rows):
    return [row["expression"] for row in rows]


def imported(zeroword, text, *words):
    file = zeroword.home.parent / "primes"
    file.write_text(text)
    return zeroword.json("import", file, *words)


@ORDERS
def test_a_job_shows_the_form_that_it_found(empty, order):
    for job, spec in enumerate([MINUS, PLUS][::order], 1):
        found = empty.json("search", *spec, "--no-store")
        assert empty.json("search", *spec) == empty.json("jobs", "watch", job) == found
        assert empty.json("list", "--job", job, "--x", spec[3]) == by_p(found)
        assert empty.json("list", "--job", job, "--sort", "cost") == sorted(
            by_p(found), key=lambda row: row["cost"]
        )
    plus = 2 if order == 1 else 1
    assert expressions(empty.json("list", "--job", plus, "--smoothness", 13)) == [
        "2^8+1",
        "2^8*3+1",
        "2^8*13+1",
    ]
    assert empty.json("list", "--job", plus, "--x", 1) == []

    # The catalogue has each prime once, and finds it by either form.
    count = len(empty.json("search", *MINUS))
    assert expressions(empty.json("list", "--x", 8)) == ["2^8+1", "2^8*3+1", "2^8*13+1"]
    for flags in ([], ["--x", 1], ["--x", "1..8"]):
        assert len(empty.json("list", *flags)) == empty.json("list", *flags, "--count")["count"] == count
    assert empty.sql("select expression, jobs from zeroword.primes where p = 3329") == ["2^8*13+1|{1,2}"]


@pytest.mark.parametrize("flags", [[], ["--limit", 1], ["--no-store"]], ids=["job", "limit", "unstored"])
def test_a_benchmark_shows_the_form_that_was_found(empty, flags):
    empty.run("search", "--cofactor", 13, "--x", 8, "--sign", "+1")
    rows = empty.json("search", "--cofactor", 1665, "--x", 1, "--bench", *flags)
    assert set(expressions(rows)) == {"2*3^2*5*37-1"}


@ORDERS
def test_a_zero_word_shows_whichever_search_came_first(empty, order):
    for spec in [BY_COFACTOR, BY_ZERO_WORD][::order]:
        assert empty.json("search", *spec) == empty.json("search", *spec, "--no-store")
    (row,) = empty.json("list", "--zero-words", 1)
    m = int(row["m"], 16)
    assert (row["name"], row["word"], row["zero_words"]) == ("bf765", 32, naive.zero_words(m, 32))

    # Narrower words are more, and pass a filter that the row did not, but are no better find.
    imported(empty, PAPER_765, "--word", 16)
    assert row in empty.json("list") and empty.json("list", "--zero-words", 1) == [row]
    assert empty.json("list", "--zero-words", 2) == empty.json("list", "--named", "--word", 16)
    assert empty.json("show", "bf765")["zero_words"] == row["zero_words"]


def test_exported_factors_prove_a_prime(empty):
    exported = empty.run("search", *BY_HARD_FACTORS, "--no-store", "--format", "jsonl").stdout
    assert imported(empty, exported)["probable"] == 0
    assert empty.json("list") == empty.json("search", *BY_HARD_FACTORS) == [json.loads(exported)]
    assert json.loads(exported)["proof"] == "n+1"
    assert empty.json("verify", f"2^64*{HARD}*2135-1")["verdict"] == "prime"


@ORDERS
@pytest.mark.parametrize("way", ["search", "import"])
def test_a_proof_factors_and_a_name_are_gained_and_never_lost(empty, tmp_path, order, way):
    steps = [
        lambda: imported(empty, f"p,name\n{HARD_PRIME:#x},mine\n"),
        lambda: (
            empty.run("search", *BY_HARD_FACTORS)
            if way == "search"
            else imported(empty, f"2^64*{HARD}*2135-1")
        ),
    ]
    for step in steps[::order]:
        step()
    (row,) = empty.json("list")
    assert (row["proof"], row["name"], int(row["smoothness_hex"], 0)) == ("n+1", "mine", 2**1279 - 1)
    assert naive.value(row["expression"]) == 2**64 * naive.value(row["factors"]) - 1 == HARD_PRIME
    assert empty.sql("select distinct proof, name from zeroword_data.primes") == ["n+1|mine"]
    (tmp_path / "proof").write_text("\n".join(empty.sql("select certificate from zeroword.primes")))
    assert empty.json("verify", "--check", tmp_path / "proof")["p"] == row["p"]


def test_the_rows_of_one_file_merge_as_those_of_several_do(empty):
    lines = ["1000033,,,", "1000033,mine,,", "1000033,later,,here", "1000033,,ours,"]
    header = "p,name,scheme,source\n"
    assert imported(empty, header + "\n".join(lines))["added"] == 1
    (row,) = empty.json("list")
    assert (row["name"], row["scheme"], row["source"]) == ("mine", "ours", "here")
    empty.sql("truncate zeroword_data.primes")
    for line in lines:
        imported(empty, header + line)
    assert empty.json("list") == [row]


def test_searches_that_meet_the_same_primes_at_once(empty):
    specs = [["--cofactor", "1..8191", "--x", 1, "--word", word] for word in (16, 32)]
    specs.append(["--cofactor", "1..4095", "--x", 2, "--sign", "+1"])
    searches = [empty.start("search", *spec, "--format", "json") for spec in specs]
    found = [json.loads(finish(search).stdout) for search in searches]
    assert found == [empty.json("search", *spec, "--no-store") for spec in specs]
    assert sorted(row["p"] for row in empty.json("list")) == sorted(
        {row["p"] for rows in found for row in rows}
    )


def rows_of_the_first_release(job, primes):
    """SQL for a finished job, whose primes keep the rows that they have."""
    statements = [
        """insert into searches (spec, spec_hash, plan, word, sign, hits_only, endless, results_per_candidate,
                                 shards, candidates, candidates_are_exact, finished_at)
           values ('--zero-words 0', '{0}', '', {word}, {sign}, false, false, 0, 0, 0, true, now())
        """.format(job, **primes[0])
    ]
    for row in primes:
        p, m = int(row["p"], 16), int(row["m"], 16)
        runs = [f"int4range{run.span()}" for run in re.finditer("0{8,}", f"{m:b}"[::-1])]
        free_bits = ((m - 1) & (1 - m)).bit_length() - 1 if m > 1 else 16384
        statements.append(
            """insert into primes values ({0}, {1}, {x}, {sign}, {bits}, {m_bits}, {word}, {2},
                   array[{3}]::int4range[], '{expression}', '{factors}', {smoothness}, {cost}, '{proof}')
                 on conflict do nothing;
               insert into hits values ({4}, {m_bits}, {1}, '{factors}', array{zero_words}::integer[]);
               insert into findings values ({4}, {0})""".format(p, m, free_bits, ", ".join(runs), job, **row)
        )
    return statements


@ORDERS
def test_findings_of_the_first_release_get_the_form_that_their_job_found(empty, order):
    specs = [
        ["--cofactor", "1..63", "--x", 24, "--sign", "+1", "--word", 16],
        ["--cofactor", f"{2**23 * 45 + 1}", "--x", 1, "--word", 8],
        ["--cofactor", "1..99", "--x", 24, "--sign", "+1"],
    ][::order]
    found = [by_p(empty.json("search", *spec, "--no-store")) for spec in specs]
    assert len({row["p"] for rows in found for row in rows}) < sum(map(len, found))
    statements = [
        "create schema zeroword_data; set search_path = zeroword_data",
        "create table migrations (version integer primary key, applied_at timestamptz default now())",
        "insert into migrations values (1)",
        (ROOT / "db/migrations/0001_catalogue.sql").read_text(),
    ]
    for job, primes in enumerate(found, 1):
        statements += rows_of_the_first_release(job, primes)
    # Without the schemas, the next command would make them anew: so all in one.
    empty.sql(";\n".join(["drop schema zeroword, zeroword_data cascade", *statements]))

    def forms(rows):
        return [row | {"proof": None} for row in rows]

    for job, primes in enumerate(found, 1):
        assert forms(empty.json("list", "--job", job)) == forms(primes)
        assert len(empty.json("jobs", "show", job, "--hits")) == len(primes)
        free = [row for row in primes if int(row["m"], 16) % 256 == 1]
        assert expressions(empty.json("list", "--job", job, "--word", 8, "--free-words", 1)) == expressions(
            free
        )
    assert len(empty.json("list")) == len({row["p"] for rows in found for row in rows})


@pytest.mark.parametrize(
    "spec",
    [
        ["--cofactor", "1..19999", "--x", 8],
        ["--cofactor", "1..299", "--x", "60..160", "--order", "size"],
    ],
    ids=["two pages", "an m in many shards"],
)
def test_where_every_candidate_is_a_hit_only_those_with_primes_are_stored(empty, spec):
    primes = empty.json("search", *spec)
    job = empty.json("jobs", "show", 1)
    assert job["hits"] == job["candidates"] == (int(spec[1].split("..")[1]) + 1) // 2
    stored = [hit["m"] for hit in empty.json("jobs", "show", 1, "--hits")]
    assert sorted(stored) == sorted({row["m"] for row in primes}) and len(stored) < job["hits"]
    assert empty.sql("select m from zeroword.hits order by m") == [str(int(m, 16)) for m in stored]


@pytest.mark.parametrize(
    "flags", ["--hits", "--x 64 --balance any --zero-words 1", "--x 64 --balance any --free-words 1"]
)
def test_hits_that_were_asked_for_are_stored(empty, flags):
    empty.run("search", "--cofactor", "65537..69999", "--word", 8, *flags.split())
    hits = empty.json("jobs", "show", 1, "--hits")
    job = empty.json("jobs", "show", 1)
    assert len(hits) == job["hits"] > job["primes"]


def test_a_deleted_job_leaves_only_its_primes(empty):
    empty.run("search", *MINUS)
    kept = empty.json("search", *PLUS)
    primes, job = empty.json("list"), empty.json("jobs", "show", 1)
    assert empty.json("jobs", "delete", 1) == job
    assert [job["job"] for job in empty.json("jobs", "list")] == [2]
    assert empty.json("list") == primes and empty.json("search", *PLUS) == kept
    left = "select search_id from zeroword_data.hits union select search_id from zeroword_data.findings"
    assert empty.sql(left) == ["2"]
    empty.run("jobs", "delete", 1, status=2)
    assert empty.json("search", *MINUS) == empty.json("search", *MINUS, "--no-store")


def test_a_running_job_is_deleted_only_once_it_is_cancelled(empty):
    search = empty.start("search", *ENDLESS)
    empty.job_beyond(0)
    assert "jobs cancel 1" in empty.run("jobs", "delete", 1, status=2).stderr
    empty.run("jobs", "cancel", 1)
    empty.run("jobs", "delete", 1)
    finish(search, status=1)
    assert empty.json("jobs", "list") == []
    assert empty.sql("select 1 from zeroword_data.shards union select 1 from zeroword_data.hits") == []
