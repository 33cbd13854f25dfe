"""--limit and --time, cofactors, and searches without an end."""

import json
import signal

import naive
import pytest
from harness import eventually, finish

# Far too long to finish, with primes from its first moments.
LARGE = ["--primes", "3..17", "--word", "22", "--x", "any"]
LATTICE = ["--primes", "3..73", "--word", "32", "--free-words", "1", "--x", "256", "--bits", "500..510"]
SAMPLE = ["--primes", "3..101", "--word", "24", "--x", "any", "--engine", "sample"]


def values(rows, field="p"):
    return [int(row[field], 16) for row in rows]


@pytest.mark.parametrize(("order", "sign"), [("cofactor", -1), ("size", 1)])
def test_cofactors_against_a_naive_enumeration(zeroword, order, sign):
    # 3 is free too, so that most m arise in several ways.
    least = {}
    for c in range(1, 60, 2):
        for m in naive.candidates([3], 1, 12, fixed=5 * c):
            least.setdefault(m, c)
    numbers = ((c, (m << x) + sign) for m, c in least.items() for x in range(60, 91))
    found = [(c if order == "cofactor" else 0, p) for c, p in numbers if naive.is_probable_prime(p)]
    expected = [p for _, p in sorted(found)]
    assert len(expected) > 40
    flags = f"--cofactor 1..59 --primes 3 --fixed 5 --m-bits 1..12 --x 60..90 --sign {sign:+} --order {order}"
    for place in ([], ["--no-store"]):
        search = ["search", *flags.split(), *place]
        assert values(zeroword.json(*search, "--limit", 7)) == expected[:7]
        primes = zeroword.json(*search)
        assert values(primes) == expected
        assert all(row["expression"].endswith(f"{sign:+}") for row in primes)
        assert values(zeroword.json(*search, "--limit", 30)) == expected[:30]
    assert zeroword.sql("select distinct sign from primes") == [str(sign)]
    assert zeroword.sql("select state, hits, primes from jobs") == [f"finished|{len(least)}|{len(expected)}"]


@pytest.mark.parametrize("spec", [LARGE, [*LARGE, "--hits"], LATTICE, SAMPLE], ids=" ".join)
def test_a_limit_gives_the_same_first_results(zeroword, spec):
    first = zeroword.json("search", *spec, "--limit", 12, "--no-store", "--threads", 1)
    assert len({json.dumps(row) for row in first}) == 12
    assert zeroword.json("search", *spec, "--limit", 12, "--no-store", "--threads", 3) == first
    assert zeroword.json("search", *spec, "--limit", 2, "--threads", 3) == first[:2]
    assert zeroword.json("jobs", "resume", 1, "--limit", 12) == first
    before = zeroword.json("jobs", "show", 1)
    assert (before["state"], before["limit"]) == ("stopped", 12)
    again = zeroword.run("search", *spec, "--limit", 5, "--format", "json")
    assert "catalogue" in again.stderr and json.loads(again.stdout) == first[:5]
    assert zeroword.json("jobs", "show", 1)["candidates_done"] == before["candidates_done"]


def test_limits_on_a_server(zeroword):
    remote = ["--server", zeroword.serve()[1]]
    job = zeroword.json("search", *LARGE, "--limit", 4, "--detach", *remote)["job"]
    first = zeroword.json("jobs", "watch", job, *remote)
    assert len(first) == 4 and zeroword.json("search", *LARGE, "--limit", 4, "--no-store", *remote) == first
    zeroword.run("jobs", "resume", job, "--time", 0.3, "--detach", *remote)
    assert len(zeroword.json("jobs", "watch", job, *remote)) == zeroword.json("jobs", "show", job)["primes"]
    assert zeroword.json("jobs", "show", job)["state"] == "stopped"


def test_bench_measures_only_the_first_results(zeroword):
    search = ["search", "--cofactor", "1..99", "--x", "120..124"]
    first = zeroword.json(*search)[0]
    measured = zeroword.json(*search, "--limit", 1, "--bench")
    assert {row["expression"] for row in measured} == {first["expression"]}


def test_an_endless_search_says_so(zeroword):
    for place in ([], ["--no-store"]):
        told = zeroword.run("search", *LATTICE, "--time", 0.3, *place).stderr
        assert "expected" in told and "not exhaustive" in told and "%" not in told
    job = zeroword.json("jobs", "show", 1)
    assert (job["state"], job["exhaustive"], job["percent"], job["candidates"]) == (
        "stopped",
        False,
        None,
        None,
    )
    one, many = (zeroword.json("search", *LATTICE, "--dry-run", *more) for more in ([], ["--limit", 50]))
    assert (one["expected_primes"], many["expected_primes"], many["exhaustive"]) == (1, 50, False)
    assert zeroword.json("search", *LATTICE, "--dry-run", "--time", 7)["estimated_seconds"] == 7


def test_ctrl_c_ends_an_endless_search(zeroword):
    search = zeroword.start("search", *LATTICE, "--no-store", "--threads", 1)
    assert "expression" in search.stdout.readline()
    assert naive.is_probable_prime(naive.value(search.stdout.readline().split()[-1]))
    search.send_signal(signal.SIGINT)
    assert "%" not in finish(search, 130).stderr

    search = zeroword.start("search", *LATTICE, "--threads", 1)
    eventually(lambda: any(job["primes"] for job in zeroword.json("jobs", "list")))
    search.send_signal(signal.SIGINT)
    assert "%" not in finish(search, 130).stderr
    assert len(zeroword.json("list", "--job", 1)) == zeroword.json("jobs", "show", 1)["primes"] > 0
