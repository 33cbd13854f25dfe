"""bench --baseline, and the names of our own primes."""

import csv

import pytest
from harness import ROOT

QUICK = ["--op", "mul", "--target", "portable", "--radix", 32, "--algorithm", "looped"]


def test_a_job_is_compared_with_a_named_prime(zeroword):
    zeroword.run("search", "--cofactor", "1..99", "--x", 248, "--limit", 1)
    (found,) = zeroword.json("list", "--job", 1)
    (row,) = zeroword.json("bench", "--job", 1, "--baseline", "2^61-1", *QUICK)
    assert (row["expression"], row["baseline_expression"]) == (found["expression"], "2^61-1")
    assert (row["verdict"], row["estimated"]) == ("loss", False)  # four times the limbs
    (own,), (other,) = (zeroword.json("show", p)["measurements"] for p in (found["p"], "2^61-1"))
    assert row["speedup"] == pytest.approx(other["ns"] / own["ns"], rel=1e-3)

    table = zeroword.run("bench", "2^61-1", "--baseline", found["p"], *QUICK).stdout
    assert table.splitlines()[-1].endswith("+")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("p434 --baseline 15", "--baseline"),
        ("p434 --baseline 2^216*3^137-1", "another prime"),
    ],
)
def test_a_bad_baseline_is_refused(zeroword, words, cause):
    assert cause in zeroword.run("bench", *words.split(), status=2).stderr


def test_the_best_primes_go_by_name_without_an_import(zeroword):
    with (ROOT / "data/best_primes.csv").open() as file:
        for best in csv.DictReader(file):
            assert zeroword.json("verify", best["name"])["expression"] == best["expression"]
