"""Other major versions of PostgreSQL, from conda-forge, which ./run-tests installs in build/."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT

OLD, NEW = 13, 18
SYSTEM = [int(program.parts[4]) for program in Path("/usr/lib/postgresql").glob("*/bin/postgres")]


def programs_of(version):
    folder = (ROOT / f"build/postgresql-{version}/bin").resolve()
    if not (folder / "postgres").exists():
        pytest.skip(f"PostgreSQL {version} is not in build/")
    if not SYSTEM or not OLD < min(SYSTEM) <= max(SYSTEM) < NEW:
        pytest.skip(f"the system's PostgreSQL is not between {OLD} and {NEW}")
    if subprocess.run(["test", "-x", folder / "postgres"], check=False, **server_user()).returncode != 0:
        pytest.skip("the user postgres cannot enter build/")
    return folder


def server_user():
    return {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}


def with_versions(*versions):
    """An environment in which these are installed too."""
    return {"PATH": ":".join([os.environ["PATH"], *(str(programs_of(version)) for version in versions)])}


def create_cluster(zeroword, version):
    """Leaves the private database as it is made where `version` is the only one."""
    folder = zeroword.home / "postgres"
    initdb = [programs_of(version) / "initdb", "--username=zeroword", "--auth-local=trust", "--no-sync"]
    folder.mkdir(parents=True)
    zeroword.home.parent.chmod(0o711)
    if server_user():
        shutil.chown(folder, **server_user())
    words = [*initdb, "--locale=C", "--encoding=UTF8", folder / "data"]
    subprocess.run(words, cwd="/", stdout=subprocess.DEVNULL, check=True, **server_user())
