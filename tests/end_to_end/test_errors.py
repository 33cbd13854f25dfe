"""Bad input and absent peers: a quick error that names the cause."""

import shlex
import socket
import time

import pytest


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "command is missing"),
        ("serach", "serach"),
        ("jobs", "command is missing"),
        ("jobs show", "JOB"),
        ("jobs show one", "one"),
        ("search", "--primes"),
        ("search --primes", "--primes"),
        ("search --primes 3 --primes 5", "--primes"),
        ("search --primes 3 5", "'5'"),
        ("search --primes 3..7 --frobnicate 1", "--frobnicate"),
        ("search --primes 3,4", "4"),
        ("search --primes 2,3", "2"),
        ("search --primes 3,9", "9"),
        ("search --primes 24..28", "--primes"),
        ("search --primes 3..7 --m-bits 400..300", "empty"),
        ("search --primes 3..7 --m-bits 400..2000", "1024"),
        ("search --primes 3..7 --word 65", "--word"),
        ("search --primes 3..7 --word 99999999999", "--word"),
        ("search --primes 3..7 --fixed 6", "--fixed"),
        ("search --primes 3..7 --engine warp --no-store", "warp"),
        ("search --primes 3..7 --device abacus --dry-run", "abacus"),
        ("search --primes 3..7 --threads -1", "--threads"),
        ("search --primes 3..7 --format xml", "xml"),
        ("search --primes 3..7 --detach", "--server"),
        ("search --primes 3..7 --hits --bench", "--hits"),
        ("search --primes 3..997 --no-store", "2^63"),
        ("search --primes 3..7 --word 33 --engine sieve", "--engine sieve"),
        ("search --primes 3..7 --limit 0", "--limit"),
        ("search --primes 3..7 --time 0", "--time"),
        ("search --primes 3..7 --time nan", "--time"),
        ("search --primes 3..7 --time 5m", "--time"),
        ("search --primes 3..7 --sign 0", "--sign"),
        ("search --primes 3..7 --seed -1", "--seed"),
        ("search --primes 3..7 --order beauty", "--order"),
        ("search --primes 3..7 --residue 3", "--residue"),
        ("search --primes 3..7 --exponent 3=4..5 --exponent 5", "--exponent"),
        ("search --cofactor 9..3 --x 100", "--cofactor"),
        ("search --spec /absent", "/absent"),
        ("search --spec /dev/zero", "1 MiB"),
        ("jobs resume 1 --limit many", "--limit"),
        ("list --sort beauty", "beauty"),
        ("list --limit -1", "--limit"),
        ("list --target avx2", "--sort ns"),
        ("list --server nowhere", "HOST:PORT"),
        ("list --server 127.0.0.1:1 --db x", "--db"),
        ("show 2^216*3^138-1", "7"),
        ("verify", "--check"),
        ("verify 2^384*m-1", "m"),
        ("verify 2^99999999999-1", "bits"),
        ("verify --check /absent", "/absent"),
        ("verify --check /dev/zero", "16 MiB"),
        ("bench", "--job"),
        ("bench p434 --job 1", "--job"),
        ("bench p434 --target z80", "z80"),
        ("bench p434 --op ''", "--op"),
        ("bench 15", "prime"),
        ("serve --listen 0.0.0.0:0", "loopback"),
        ("serve --listen [::]:0", "loopback"),
        ("serve --listen 127.0.0.1:65536", "65535"),
    ],
)
def test_bad_input(zeroword, line, cause):
    result = zeroword.run(*shlex.split(line), status=2)
    assert result.stdout == ""
    assert cause in result.stderr.partition("error: ")[2]


def test_a_refused_search_leaves_no_job(catalogue):
    catalogue.run("search", "--primes", "3..7", "--engine", "warp", status=2)
    assert len(catalogue.json("jobs", "list")) == 1


@pytest.mark.parametrize(
    "line",
    ["jobs show", "jobs watch", "jobs cancel", "jobs delete", "jobs resume", "list --job", "bench --job"],
)
def test_an_unknown_job(catalogue, server, line):
    local = catalogue.run(*line.split(), 77, status=2)
    assert "77" in local.stderr and local.stdout == ""
    assert catalogue.run(*line.split(), 77, "--server", server, status=2).stderr == local.stderr


def test_bytes_that_are_not_text(zeroword):
    assert zeroword.run("verify", b"2^7\xff-1", status=2).stderr.count("\n") == 1


@pytest.fixture
def reserved():
    """A loopback port of ours, which refuses connections until it is told to listen."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder, f"127.0.0.1:{holder.getsockname()[1]}"


@pytest.mark.parametrize("silent", [False, True])
def test_an_unreachable_server(zeroword, reserved, silent):
    holder, address = reserved
    if silent:
        holder.listen()
    start = time.monotonic()
    result = zeroword.run("list", env={"ZEROWORD_SERVER": address}, status=1)
    assert time.monotonic() - start < 15
    assert address in result.stderr and result.stderr.count("\n") == 1


def test_an_unreachable_database(zeroword, reserved):
    url = f"postgresql://someone:hush@{reserved[1]}/primes"
    result = zeroword.run("search", "--primes", "3..7", "--db", url, status=1)
    assert "database" in result.stderr and "hush" not in result.stderr
    told = zeroword.run("db", "url", "--server", zeroword.serve("--db", url)[1], status=2)
    assert "hush" not in told.stdout + told.stderr


def test_a_proxy_does_not_capture_loopback(zeroword, server, reserved):
    proxies = dict.fromkeys(("grpc_proxy", "http_proxy", "https_proxy"), f"http://{reserved[1]}")
    for address in (server, server.replace("127.0.0.1", "localhost")):
        assert zeroword.json("list", "--server", address, env=proxies | {"no_proxy": "", "no_grpc_proxy": ""})


def test_a_port_is_never_shared(zeroword, server):
    result = zeroword.run("serve", "--listen", server, status=1)
    assert server in result.stderr and result.stderr.count("\n") == 1
