"""What the tests of installation share. They reuse the build that the other tests run."""

import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import BINARY, PATIENCE, Zeroword

BUILD = BINARY.parents[1]


def run(*words, env=None, **options):
    """The standard output of a command that must succeed."""
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    done = subprocess.run(
        words, env=environment, capture_output=True, text=True, timeout=3 * PATIENCE, **options
    )
    assert done.returncode == 0, f"{words} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def require(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


@contextmanager
def ordinary_user(binary):
    """The program as run by someone who is not root, in a new home, with nothing else in the environment."""
    home = Path(tempfile.mkdtemp(prefix="zeroword-user-"))
    account = {}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    zeroword = Zeroword(home / ".local/share/zeroword", binary, cwd=home, **account)
    zeroword.environment = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    try:
        yield zeroword
    finally:
        zeroword.close()
        shutil.rmtree(home)


def check_main_job(binary):
    """Searches, proves, stores and measures, as an ordinary user."""
    with ordinary_user(binary) as zeroword:
        spec = ["--primes", "3..13", "--word", "16", "--m-bits", "100..160", "--limit", "1"]
        rows = zeroword.json("search", *spec, "--bench")
        assert rows and all(row["ns"] > 0 for row in rows)
        stored = {prime["expression"]: int(prime["p"], 16) for prime in zeroword.json("list")}
        p = stored[rows[0]["expression"]]
        assert pow(3, p - 1, p) == 1
        assert zeroword.home.stat().st_uid != 0


def check_languages(binary):
    """Every language's files come from the program alone, and their kernels are proved."""
    with ordinary_user(binary) as zeroword:
        for flag, file in [
            ("--language=c", "Makefile"),
            ("--language=rust", "Cargo.toml"),
            ("--language=python", "pyproject.toml"),
            ("--api=sqisign", "include/fp2.h"),
        ]:
            folder = zeroword.options["cwd"] / flag.partition("=")[2]
            assert zeroword.json("gen", "2^61-1", flag, "--out", folder)["proved"]
            assert (folder / file).is_file()


def check_permissions(root):
    for path in root.rglob("*"):
        runs = path.is_dir() or path.parent.name == "bin"
        assert path.stat().st_mode & 0o7777 == (0o755 if runs else 0o644), path
