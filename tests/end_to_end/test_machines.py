"""Several servers in one benchmark, and one machine shared by searches and measurements."""

import csv
import fcntl
import os
import signal
import struct
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import eventually, finish, fresh_zeroword
from test_bench import TWO_PRIMES, Page

QUICK = ["--op", "add", "--target", "portable", "--radix", "64"]
PRIME = "2^127-1"
NAME = "twin<b>&_"
WORK, MEASUREMENT = 0, 1 << 61  # where their tickets begin in the lock file


def start_server(zeroword, **env):
    process = zeroword.start("serve", "--listen", "127.0.0.1:0", "--no-token", env=env)
    return process, process.stdout.readline().strip()


def servers(*addresses):
    return [word for address in addresses for word in ("--server", address)]


@pytest.fixture(scope="module")
def pair():
    """Two servers of one name on one machine. The first has job 1."""
    with fresh_zeroword() as first, fresh_zeroword() as second:
        second.environment["ZEROWORD_LOCK"] = first.environment["ZEROWORD_LOCK"]
        first.run("search", *TWO_PRIMES)
        yield first, second, [start_server(one, ZEROWORD_MACHINE=NAME)[1] for one in (first, second)]


@contextmanager
def ticket(zeroword, side):
    """Holds the machine lock as this process's work or measurement."""
    with open(zeroword.environment["ZEROWORD_LOCK"], "a+") as file:
        fcntl.lockf(file, fcntl.LOCK_SH, 1, side + (1 << 38) + (os.getpid() << 16))
        yield file


def is_held(file, side):
    """Whether another process holds or awaits that side."""
    query = struct.pack("hhqqi", fcntl.F_WRLCK, os.SEEK_SET, side, 1 << 61, 0)
    return struct.unpack("hhqqi", fcntl.fcntl(file, fcntl.F_GETLK, query))[0] != fcntl.F_UNLCK


def read_until(process, text):
    assert any(text in line for line in iter(process.stderr.readline, "")), f"it never said: {text}"


def test_a_job_is_measured_on_both_and_stored_by_the_first(pair):
    first, second, (a, b) = pair
    rows = first.json("bench", "--job", 1, *QUICK, *servers(a, b))
    names = {a: NAME, b: f"{NAME}@{b}"}
    assert {(row["server"], row["machine"]) for row in rows} == set(names.items())
    ns = {(row["server"], row["expression"], row["algorithm"]): row["ns"] for row in rows}
    primes = [prime["expression"] for prime in first.json("list", "--job", 1)]
    assert {key[:2] for key in ns} == {(server, prime) for server in names for prime in primes}
    for row in rows:
        assert row["ratio"] == pytest.approx(row["ns"] / ns[a, row["expression"], row["algorithm"]], rel=1e-4)
    stored = [m for prime in primes for m in first.json("show", prime)["measurements"]]
    assert sorted((m["machine"], m["ns"]) for m in stored) == sorted((r["machine"], r["ns"]) for r in rows)
    assert not (second.home / "postgres").exists()


def test_one_table_and_one_page(pair, tmp_path):
    first, _, (a, b) = pair
    words = ["bench", PRIME, *QUICK, "--no-store", *servers(a, b)]
    table = first.run(*words, "--report", tmp_path / "page.html").stdout
    header, *lines = (line.split() for line in table.splitlines())
    assert header == ["op", "target", NAME, f"{NAME}@{b}", "ratio", "expression"]
    assert [line[1] for line in lines] == ["fastest", "portable", "GMP"]
    for _, _, one, other, ratio, _ in lines:
        assert float(ratio) == pytest.approx(float(other) / float(one), rel=0.15)
    page = Page(tmp_path / "page.html")
    tags = [tag for tag, _ in page.elements]
    assert f"{NAME}@{b}" in page.text and a in page.text and tags.count("circle") == 2
    latex = first.run(*words, "--format", "latex").stdout
    assert latex.count(r"\begin{tabular}") == 1 and r"\&\_" in latex
    assert {
        row["server"] for row in csv.DictReader(first.run(*words, "--format", "csv").stdout.splitlines())
    } == {a, b}


def test_a_failing_server_is_named_and_the_others_are_shown(pair, zeroword):
    first, _, (a, _) = pair
    _, without_compiler = start_server(zeroword, ZEROWORD_CC=str(zeroword.home / "absent"))
    process, gone = start_server(zeroword)
    process.terminate()
    finish(process)
    result = first.run(
        "bench", PRIME, *QUICK, "--no-store", *servers(gone, a, without_compiler), "--format", "csv", status=1
    )
    assert {row["server"] for row in csv.DictReader(result.stdout.splitlines())} == {a}
    assert f"cannot reach the server {gone}" in result.stderr
    assert f"server {without_compiler}: kernels need a C compiler" in result.stderr
    unstored = first.run("bench", PRIME, *QUICK, *servers(gone, a), status=1)
    assert f"server {a} are not stored" in unstored.stderr and "fastest" in unstored.stdout


def test_a_missing_target_is_left_out(pair):
    first, _, addresses = pair
    checks = first.json("doctor", "--no-store")["checks"]
    missing = [
        check["name"] for check in checks if (check["kind"], check["outcome"]) == ("target", "skipped")
    ]
    if not missing:
        pytest.skip("this processor runs every target")
    words = ["bench", PRIME, "--op", "add", "--no-store", *servers(*addresses), "--target"]
    result = first.run(*words, f"portable,{missing[0]}")
    assert "portable" in result.stdout
    assert all(f"server {address}: target {missing[0]} is left out" in result.stderr for address in addresses)
    assert "none of the machines" in first.run(*words, missing[0], status=2).stderr


def test_bad_usage(pair):
    first, _, (a, b) = pair
    for cause, words in {
        "takes one --server": ["list", *servers(a, b)],
        "`bench` takes several": [*servers(a), "doctor", *servers(b)],
        "named twice": ["bench", PRIME, *servers(a, a)],
        "--server": ["bench", PRIME, *servers(a, "no-port")],
        "not prime": ["bench", "15", *servers(a, b)],
        "99": ["bench", "--job", 99, *servers(a, b)],
        "--timeout": ["bench", PRIME, "--timeout", "0"],
    }.items():
        assert cause in first.run(*words, status=2).stderr


def test_measurements_wait_for_work_and_leave_at_their_deadline(pair):
    first, _, addresses = pair
    words = ["bench", PRIME, *QUICK, "--no-store"]
    with ticket(first, WORK) as file:
        late = first.run(*words, "--server", addresses[0], "--timeout", 1.5, status=1)
        assert "--timeout" in late.stderr and not late.stdout
        eventually(lambda: not is_held(file, MEASUREMENT))
        bench = first.start(*words, *servers(*addresses))
        read_until(bench, f"waiting for the work of process {os.getpid()}")
        assert is_held(file, MEASUREMENT) and bench.poll() is None
    assert "ratio" in finish(bench).stdout


def test_a_search_waits_for_a_measurement(zeroword):
    with ticket(zeroword, MEASUREMENT) as file:
        search = zeroword.start("search", *TWO_PRIMES)
        read_until(search, f"waiting for the measurement of process {os.getpid()}")
        eventually(lambda: is_held(file, WORK))
        assert zeroword.json("jobs", "list")[0]["candidates_done"] == 0
    finish(search)
    assert len(zeroword.json("list")) == 2


def test_a_huge_job_starves_neither_a_small_one_nor_a_measurement(zeroword):
    _, address = zeroword.serve()
    there = ["--server", address]
    zeroword.run("search", "--primes", "3..31", "--device", "cpu", "--threads", 1024, "--detach", *there)
    zeroword.job_beyond(0, *there)
    assert zeroword.json("search", *TWO_PRIMES, *there)
    assert zeroword.json("bench", PRIME, *QUICK, "--no-store")
    done = zeroword.json("jobs", "list", *there)[0]["candidates_done"]
    eventually(lambda: zeroword.json("jobs", "list", *there)[0]["candidates_done"] > done)


@pytest.mark.parametrize("words", [["bench", PRIME, *QUICK], ["doctor"]], ids=["bench", "doctor"])
def test_the_compiler_ends_when_the_caller_leaves(zeroword, tmp_path, words):
    compiler, noted = tmp_path / "cc", tmp_path / "pid"
    compiler.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exit\nsleep 300 &\necho $! > {noted}\nwait\n')
    compiler.chmod(0o755)
    _, address = start_server(zeroword, ZEROWORD_CC=str(compiler))
    caller = zeroword.start(*words, "--no-store", "--server", address)
    child = eventually(lambda: noted.exists() and noted.read_text().strip())
    caller.send_signal(signal.SIGINT)
    finish(caller, 130)
    eventually(lambda: not Path(f"/proc/{child}/cwd").exists())
