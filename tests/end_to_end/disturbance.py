"""What the tests of faults share: searches to disturb, their rows, and a view into the database."""

import functools
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest
from harness import eventually, fresh_zeroword

# Tens of seconds of SLOWLY and a second or two of the default engine, with hits and primes all along.
LONG = ("--primes", "3..13", "--word", "24", "--m-bits", "353..430", "--x", "any")
SLOWLY = ("--engine", "direct", "--device", "cpu:portable", "--threads", "1")


class Sql:
    """psql on a private database, which it never starts again."""

    def __init__(self, zeroword):
        self.url = zeroword.run("db", "url").stdout.strip()
        self.environment = zeroword.environment
        self.command = ["psql", "--no-psqlrc", "-qAt", self.url]

    def __call__(self, query, check=True):
        """The rows; without `check`, none where the database is away."""
        done = subprocess.run(
            [*self.command, "-c", query], env=self.environment, text=True, capture_output=True, check=False
        )
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.splitlines()

    def shards_done(self):
        return int(eventually(lambda: self("select shards_done from zeroword_data.searches", check=False))[0])

    def await_commit(self, beyond):
        return eventually(lambda: (done := self.shards_done()) > beyond and done)

    def dump(self):
        text = subprocess.check_output(["pg_dump", self.url], env=self.environment, text=True)
        # These lines hold a key that is new in every dump.
        return [line for line in text.splitlines() if not line.startswith(("\\restrict", "\\unrestrict"))]


def rows_of(zeroword):
    """All that job 1 has stored, but for times."""
    sql = Sql(zeroword)
    return {
        "job": sql("select state, candidates_done, hits, primes, settled_results from jobs"),
        "hits": sql("select * from zeroword_data.hits order by m"),
        "primes": sql("select * from primes order by p"),
        "findings": sql("select * from zeroword_data.findings order by p"),
    }


@functools.cache
def undisturbed_rows(spec=LONG):
    with fresh_zeroword() as zeroword:
        assert zeroword.json("search", *spec)
        return rows_of(zeroword)


def begin_job(zeroword, spec=LONG):
    """Leaves job 1 with nearly all of its work to do."""
    zeroword.run("search", *spec, *SLOWLY, "--time", 0.05)
    return Sql(zeroword)


def start_worker(zeroword, url, engine=SLOWLY):
    return zeroword.start("worker", "--db", url, "--job", 1, *engine)


def kill(process):
    assert process.poll() is None, f"{process.args} ended by itself:\n{process.communicate()[1]}"
    process.kill()
    process.communicate()


def kill_database(zeroword):
    os.kill(int((zeroword.home / "postgres/data/postmaster.pid").read_text().split()[0]), signal.SIGKILL)


@contextmanager
def small_disk(folder, size):
    folder.mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size},mode=700", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True, check=False).returncode != 0:
        pytest.skip("this user may not mount a small file system")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill_disk(folder, spare=0):
    """Gives the file that takes all but `spare` bytes."""
    filler = folder / "filler"
    with filler.open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(folder).free - spare)
    return filler
