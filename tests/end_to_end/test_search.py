"""A search finds exactly what its spec describes."""

import naive
import pytest
from harness import DENSE, PAPER_765, PAPER_957, shared_file

ENGINES = ["direct", "sieve"]


def hits_of(zeroword, *words):
    return sorted(zeroword.json("search", *words, "--hits", "--no-store"), key=lambda hit: int(hit["m"], 16))


@pytest.mark.parametrize(
    ("engine", "largest", "count"), [("direct", 13, 3), ("sieve", 13, 3), ("sieve", 17, 77)]
)
def test_hits_of_the_reference_list(zeroword, engine, largest, count):
    lines = shared_file("data/hits/23-smooth.txt").read_text().split()
    expected = [line for line in lines if int(line.split("*")[-1].split("^")[0]) <= largest]
    assert len(expected) == count
    assert [
        h["factors"] for h in hits_of(zeroword, "--primes", f"3..{largest}", "--engine", engine)
    ] == expected


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("flags", "space", "word", "least"),
    [
        ("--primes 3..11 --m-bits 60..100", ([3, 5, 7, 11], 60, 100), 12, 1),
        ("--primes 3..7 --m-bits 90..200", ([3, 5, 7], 90, 200), 8, 2),
        ("--primes 3,7 --fixed 3^2*43 --m-bits 100..400", ([3, 7], 100, 400, 9 * 43), 11, 1),
        (
            "--primes 3,5 --s1 7..13 --s1-bits 12 --m-bits 80..160",
            ([3, 5], 80, 160, 1, [7, 11, 13], 12),
            13,
            1,
        ),
    ],
)
def test_hits_of_a_naive_enumeration(zeroword, engine, flags, space, word, least):
    expected = [m for m in naive.candidates(*space) if len(naive.zero_words(m, word)) >= least]
    assert len(expected) > 20
    hits = hits_of(zeroword, *flags.split(), "--word", word, "--zero-words", least, "--engine", engine)
    assert [int(hit["m"], 16) for hit in hits] == expected
    for hit, m in zip(hits, expected, strict=True):
        assert naive.value(hit["factors"]) == m
        assert (hit["m_bits"], hit["zero_words"]) == (m.bit_length(), naive.zero_words(m, word))


def test_primes_of_a_naive_enumeration(zeroword):
    hits = [m for m in naive.candidates([3, 5, 7], 60, 120) if naive.zero_words(m, 10)]
    numbers = ((m << x) - 1 for m in hits for x in range(m.bit_length() - 4, m.bit_length() + 5))
    expected = sorted(p for p in numbers if -p.bit_length() % 10 >= 2 and naive.is_probable_prime(p))
    assert len(expected) > 20
    flags = "--primes 3..7 --m-bits 60..120 --word 10 --x any --balance 4 --spare-bits 2"
    primes = zeroword.json("search", *flags.split())
    assert [int(prime["p"], 16) for prime in primes] == expected
    for prime, p in zip(primes, expected, strict=True):
        powers = [term.partition("^") for term in prime["factors"].split("*")]
        assert naive.value(prime["expression"]) == (int(prime["m"], 16) << prime["x"]) - 1 == p
        assert (prime["bits"], prime["spare_bits"]) == (p.bit_length(), -p.bit_length() % 10)
        assert prime["smoothness"] == int(powers[-1][0])
        assert prime["cost"] == sum(int(base) * int(exponent or 1) for base, _, exponent in powers)
        assert prime["proof"] not in ("", "probable")


# The running sums of Table 1 of Bos and Friedberger.
@pytest.mark.parametrize(
    ("largest", "candidates"),
    [(5, 14_406), (7, 1_086_563), (13, 1_331_701_506), (19, 514_709_724_726), (23, 7_481_610_800_387)],
)
def test_dry_run_counts_the_candidates(zeroword, largest, candidates):
    forecast = zeroword.json("search", "--primes", f"3..{largest}", "--dry-run")
    assert abs(forecast["candidates"] - candidates) <= (0 if largest <= 19 else candidates // 1000)
    assert forecast["expected_hits"] > forecast["expected_primes"] > 0
    assert forecast["estimated_seconds"] > 0
    assert not (zeroword.home / "postgres").exists()


@pytest.mark.parametrize(
    ("fixed", "x", "prime"), [("17^3*29^3*37^2*43", 384, PAPER_765), ("17^5*19*31^2*43*47^3", 480, PAPER_957)]
)
def test_finds_the_primes_of_the_paper(zeroword, fixed, x, prime):
    primes = zeroword.json("search", "--primes", "3..13", "--fixed", fixed, "--x", x, "--no-store")
    assert prime in [row["expression"] for row in primes]
    assert not (zeroword.home / "postgres").exists()


def test_tells_its_spec_with_the_defaults_marked(zeroword):
    result = zeroword.run("search", *DENSE, "--no-store")
    lines = {line.split()[0]: line for line in result.stderr.splitlines()}
    assert "16" in lines["--word"] and "default" not in lines["--word"]
    assert "10" in lines["--balance"] and "default" in lines["--balance"]
    assert "--word" not in result.stdout


def test_a_finished_search_comes_from_the_catalogue(catalogue):
    same = ["--m-bits", "100..200", "--primes", "13,3..11", "--word", "16", "--balance", "10"]
    assert "catalogue" in catalogue.run("search", *same).stderr
    unstored = catalogue.json("search", *DENSE, "--no-store")
    assert catalogue.json("search", *same) == sorted(unstored, key=lambda prime: int(prime["p"], 16))
    assert [job["state"] for job in catalogue.json("jobs", "list")] == ["finished"]


@pytest.mark.parametrize("sign", [-1, 1])
def test_conditions_against_a_naive_enumeration(zeroword, sign):
    hits = [m for m in naive.candidates([3, 5, 7, 11], 60, 100) if naive.zero_words(m, 10)]
    hits = [m for m in hits if m % 3**5 == 0 and m % 7**9 != 0]
    numbers = ((m << x) + sign for m in hits for x in range(50, 101))
    wanted = (p for p in numbers if 150 <= p.bit_length() <= 170 and p % 13 == 5 and p % 8 == sign % 8)
    expected = sorted(p for p in wanted if naive.is_probable_prime(p))
    assert len(expected) > 10
    flags = (
        "--primes 3..11 --m-bits 60..100 --word 10 --x 50..100 --balance any --bits 150..170 "
        f"--exponent 3=5..99 --exponent 7=0..8 --residue 5:13 --residue {sign % 8}:8 --sign {sign:+}"
    )
    assert [int(prime["p"], 16) for prime in zeroword.json("search", *flags.split())] == expected


def test_help_lists_the_presets(zeroword):
    assert "\n  paper " in zeroword.run("search", "--help").stdout
