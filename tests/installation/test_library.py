"""find_package(zeroword): programs built against the installed tree, checked with Python's integers."""

import random
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, PAPER_765, SEED, Zeroword
from installing import run

P = 2**127 - 1


@pytest.fixture(scope="module")
def built(prefix, outside):
    build = outside / "consumer"
    source = Path(__file__).parent / "consumer"
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    return build


@pytest.fixture(scope="module")
def driver(built):
    return Zeroword(built / "home", built / "driver")


def test_the_example_runs_and_needs_no_service(built, tmp_path):
    program = built / "example/first_prime"
    lines = [
        line.split()
        for line in run(program, cwd=tmp_path, env={"ZEROWORD_HOME": built / "home"}).splitlines()
    ]
    p = eval(lines[0][1].replace("^", "**"))
    assert lines[1] == ["proof", "valid"]
    assert [int(line[1], 16) for line in lines[2:5]] == [pow(a, -1, p) for a in (2, 3, 2**100)]
    assert {line[1] for line in lines[5:]} == {path.name for path in (tmp_path / "fp").iterdir()} >= {"fp.h"}
    libraries = subprocess.check_output(["ldd", program], text=True)
    assert "libflint" in libraries and "libgrpc" not in libraries and "libpq" not in libraries


def test_numbers_and_proofs(driver):
    assert run(BINARY, "--version") == "zeroword " + driver.run("version").stdout
    p = eval(PAPER_765.replace("^", "**"))
    m = (p + 1) >> 384
    zeros = [str(j) for j in range(1, 11) if (m >> 32 * j) % 2**32 == 0]
    described = driver.run("describe", p).stdout.split()
    assert zeros and described == [hex(p), PAPER_765, "765", "384", hex(m), "-1", "32", *zeros]

    certificate = driver.run("verify", p).stdout
    assert driver.run("check", certificate).stdout == "1\n"
    assert driver.run("check", certificate.replace(hex(p), hex(p + 2))).stdout == "0\n"
    assert driver.run("verify", 91).stdout == "not prime: it is composite: 7 divides it\n"


@pytest.mark.parametrize(
    "flags, end",
    [
        ("primes 3..13 word 16 m-bits 100..160 limit 10000", "complete"),
        ("cofactor 1..4095 x 120..140 limit 25", "stopped"),
        ("cofactor 1..63 x 20..60 order size limit 10000", "complete"),
        ("primes 3..73 word 16 free-words 1 x 128 bits 250..256 engine lattice limit 4", "stopped"),
    ],
    ids=["exhaustive", "by cofactor", "by size", "endless"],
)
def test_a_search_gives_the_primes_of_the_command_line_in_their_order(driver, flags, end):
    words = flags.split()
    dashed = [word if i % 2 else "--" + word for i, word in enumerate(words)]
    expected = [prime["p"] for prime in Zeroword(driver.home).json("search", *dashed, "--no-store")]
    found = driver.run("search", *words, "threads", 3).stdout.splitlines()
    assert expected and [line.split()[0] for line in found] == [*expected, end]


def test_time_stops_a_search_of_days(driver):
    assert driver.run("search", "primes", "3..31", "time", "0.1").stdout.endswith("stopped\n")


def times(a, b):
    """In Fp2, where i² = -1. An element of Fp has no imaginary part."""
    return (a[0] * b[0] - a[1] * b[1]) % P, (a[0] * b[1] + a[1] * b[0]) % P


def power(a, exponent):
    result = (1, 0)
    for bit in bin(exponent)[2:]:
        result = times(times(result, result), a if bit == "1" else (1, 0))
    return result


@pytest.mark.parametrize("target", ["portable", "avx2"])
def test_arithmetic_on_a_count_that_fills_no_group_of_lanes(driver, target):
    if target == "avx2" and " avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX2")
    draw = random.Random(SEED).randrange
    first, second = ([0, 0, 1, P - 1] + [draw(P) for _ in range(18)] for _ in range(2))
    head, *lines = driver.run("calculate", P, target, *first, *second).stdout.splitlines()
    assert head == f"{target} 16"
    for degree, printed in (1, lines[:9]), (2, lines[9:]):
        *rows, absent = ([int(word, 0) for word in line.split()] for line in printed)
        a, b, add, sub, mul, neg, sqr, inv, raised, root = (
            [(*row[i : i + degree], 0)[:2] for i in range(0, len(row), degree)]
            for row in (first, second, *rows)
        )
        for i, (x, y) in enumerate(zip(a, b, strict=True)):
            assert add[i] == ((x[0] + y[0]) % P, (x[1] + y[1]) % P)
            assert sub[i] == ((x[0] - y[0]) % P, (x[1] - y[1]) % P)
            assert (mul[i], neg[i], sqr[i]) == (times(x, y), times(x, (-1, 0)), times(x, x))
            assert (inv[i], raised[i]) == (power(x, P**degree - 2), power(x, second[i]))
            assert (i in absent) == (power(x, P**degree // 2) == (P - 1, 0))
            assert times(root[i], root[i]) == ((0, 0) if i in absent else x)
        assert max(absent, default=0) < len(a)


@pytest.mark.parametrize(
    "words, cause",
    [
        (["describe", "2^"], "end"),
        (["describe", "1"], "below 2"),
        (["check", "hello"], "zeroword-certificate"),
        (["search", "primez", "3"], "primez"),
        (["search", "primes", "3..19", "time", "soon"], "--time"),
        (["search", "primes", "3..19", "hits", "true"], "primes only"),
        (["calculate", "91", "auto", "1", "1"], "7"),
        (["calculate", P, "portable", 1, 2, 3, P], "element 1 of the second operand"),
        (["calculate", P, "portable", 2**128, 1], "number 0"),
        (["calculate", P, "portable", 1, 2, 3], "differ in size"),
    ],
)
def test_bad_input_is_an_input_error(driver, words, cause):
    assert cause in driver.run(*words, status=2).stderr


def test_a_file_of_the_user_is_never_replaced(driver, tmp_path):
    (tmp_path / "fp.h").write_text("mine")
    assert "fp.h" in driver.run("write", P, tmp_path, status=2).stderr
    assert (tmp_path / "fp.h").read_text() == "mine"


def test_a_projects_own_cmake_file_is_kept(driver, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("mine")
    driver.run("write", P, tmp_path)
    assert (tmp_path / "fp.h").exists() and (tmp_path / "CMakeLists.txt").read_text() == "mine"
