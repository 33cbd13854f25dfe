"""Faults in what the program stands on: its processes, the database, the disk and the compiler."""

import select
import signal
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from disturbance import (
    LONG,
    begin_job,
    fill_disk,
    kill,
    rows_of,
    small_disk,
    start_worker,
    undisturbed_rows,
)
from harness import DENSE, SEED, eventually
from kills import search_under_kills

P61 = 2**61 - 1


def test_a_dozen_random_kills(zeroword):
    print("seed", SEED)
    search_under_kills(zeroword, LONG, 12, SEED)
    assert rows_of(zeroword) == undisturbed_rows()


@contextmanager
def proxy_that_cuts_commits(url, folder, fates):
    """Gives a URL for the same database. Each COMMIT takes the next fate: lost, unanswered or passed."""
    name = ".s.PGSQL.5432"
    database_socket = f"{parse_qs(urlsplit(url).query)['host'][0]}/{name}"

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.socket(socket.AF_UNIX) as database, suppress(ConnectionError):
                database.connect(database_socket)
                while True:
                    source = select.select([self.request, database], [], [])[0][0]
                    data = source.recv(1 << 16)
                    is_commit = source is self.request and b"COMMIT\0" in data
                    fate = fates.pop(0) if is_commit and fates else "passed"
                    if not data or fate == "lost":
                        return
                    (self.request if source is database else database).sendall(data)
                    if fate == "unanswered":
                        database.recv(1 << 16)
                        return

    with socketserver.ThreadingUnixStreamServer(str(folder / name), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.02,)).start()
        try:
            yield f"host={folder} user=zeroword dbname=postgres"
        finally:
            proxy.shutdown()


def test_the_connection_drops_before_and_after_commits(zeroword):
    sql = begin_job(zeroword)
    # Claims and results commit in turn, so each kind meets each fate.
    fates = ["lost", "passed", "unanswered", "unanswered", "passed", "lost", "passed"]
    with proxy_that_cuts_commits(sql.url, zeroword.home.parent, fates) as url:
        worker = start_worker(zeroword, url)
        eventually(lambda: worker.poll() is not None or not fates)
        kill(worker)
    zeroword.run("jobs", "resume", 1)
    assert rows_of(zeroword) == undisturbed_rows()


def test_a_stale_worker_commits_late(zeroword):
    sql = begin_job(zeroword)
    done = sql.shards_done()
    worker = start_worker(zeroword, sql.url)
    sql.await_commit(beyond=done)
    leases = "select owner, first_shard from zeroword_data.shards where owner is not null"
    busy = "select 1 from pg_stat_activity where application_name = 'zeroword' and state <> 'idle'"

    def frozen_with_a_lease():
        """Inside a transaction, it would keep its rows locked until the database's timeout."""
        worker.send_signal(signal.SIGSTOP)
        if not sql(busy) and (lease := sql(leases)) and not sql(busy):
            return lease[0]
        worker.send_signal(signal.SIGCONT)
        return None

    owner, first = eventually(frozen_with_a_lease).split("|")
    sql("update zeroword_data.shards set expires_at = now() - interval '1 s' where owner is not null")
    successor = start_worker(zeroword, sql.url)
    eventually(lambda: not sql(f"select 1 from zeroword_data.shards where first_shard = {first}"))
    kill(successor)
    assert sql(f"{leases} and owner = {owner}") == []

    # It has one thread, so a new lease shows that it has offered the results of the old one.
    worker.send_signal(signal.SIGCONT)
    eventually(lambda: sql(f"{leases} and owner = {owner}"))
    kill(worker)
    zeroword.run("jobs", "resume", 1)
    assert rows_of(zeroword) == undisturbed_rows()


def test_a_newer_database_is_refused_untouched(zeroword, tmp_path):
    sql = begin_job(zeroword)
    zeroword.run("db", "backup", tmp_path / "older")
    sql("insert into zeroword_data.migrations (version) values (9999)")
    before = sql.dump()
    (tmp_path / "primes.txt").write_text("127\n")
    for words in (
        ["list"],
        ["search", *DENSE],
        ["jobs", "resume", 1],
        ["jobs", "cancel", 1],
        ["import", tmp_path / "primes.txt"],
        ["worker", "--job", 1, "--db", sql.url],
        ["db", "url"],
        ["db", "restore", tmp_path / "older"],
    ):
        assert "newer release" in zeroword.run(*words, status=1).stderr
    assert sql.dump() == before


def product(zeroword, **options):
    operands = zeroword.home.parent / "operands"
    operands.write_text(f"{3**30} {5**20}\n")
    return zeroword.run("calc", "mul", P61, "--in", operands, **options)


def multiplies_rightly(zeroword):
    return int(product(zeroword).stdout, 0) == 3**30 * 5**20 % P61


def test_damaged_files_in_the_kernel_cache(zeroword):
    assert multiplies_rightly(zeroword)
    whole = {file: file.read_bytes() for file in (zeroword.home / "kernels").glob("*.so")}
    assert whole
    damages = (
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(byte ^ 1 for byte in data[4096:-64]) + data[-64:],
    )
    for damage in damages:
        for file, data in whole.items():
            file.write_bytes(damage(data))
        assert multiplies_rightly(zeroword)
        assert any(file.read_bytes() != damage(data) for file, data in whole.items())


def test_the_kernel_cache_is_on_a_full_disk(zeroword):
    with small_disk(zeroword.home / "kernels", "4m") as cache:
        filler = fill_disk(cache)
        assert "No space left" in product(zeroword, status=1).stderr
        assert list(cache.glob("build-*")) == list(cache.glob("*.so")) == []
        filler.unlink()
        assert multiplies_rightly(zeroword)


def test_output_files_are_on_a_full_disk(zeroword, tmp_path):
    library = ["gen", P61, "--target", "portable", "--algorithm", "rows", "--out", tmp_path / "disk"]
    with small_disk(tmp_path / "disk", "1m") as disk:
        zeroword.run(*library)
        zeroword.run("verify", "2^89-1", "--certificate", disk / "proof")
        fill_disk(disk)
        before = {file: file.read_bytes() for file in disk.iterdir()}
        assert "No space left" in zeroword.run(*library, status=1).stderr
        assert {file: file.read_bytes() for file in disk.iterdir()} == before
        assert (
            "No space left" in zeroword.run("verify", P61, "--certificate", disk / "proof", status=1).stderr
        )
        assert {file: file.read_bytes() for file in disk.iterdir()} == before


@pytest.mark.parametrize("setting", [{"PATH": "/nonexistent"}, {"ZEROWORD_CC": "/nonexistent/cc"}])
def test_a_missing_compiler_stops_only_what_needs_it(zeroword, setting):
    folder = zeroword.home.parent / "library"
    for failed in (
        product(zeroword, env=setting, status=1),
        zeroword.run("gen", P61, "--out", folder, env=setting, status=1),
        zeroword.run("bench", P61, "--no-store", env=setting, status=1),
    ):
        assert "C compiler" in failed.stderr and "ZEROWORD_CC" in failed.stderr
    assert not folder.exists()
    zeroword.run("verify", P61, env=setting)
    assert zeroword.json("search", *DENSE, "--no-store", "--limit", 1, env=setting)
