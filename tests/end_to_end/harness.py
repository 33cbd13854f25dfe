"""Runs the real binary, each time against a data directory of the tests' own."""

import importlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("ZEROWORD_BINARY", ROOT / "build/bin/zeroword")).resolve()
SHARED = Path(os.environ.get("ZEROWORD_SHARED", ROOT.parent / "shared"))
SEED = int(os.environ.get("ZEROWORD_TEST_SEED", "1"))
PATIENCE = 120

# Thousands of hits and dozens of primes, at once.
DENSE = ["--primes", "3..13", "--word", "16", "--m-bits", "100..200"]
# Days of work for one core.
ENDLESS = ["--primes", "3..41", "--device", "cpu", "--threads", "1"]
# Bos and Friedberger, Faster Modular Arithmetic For Isogeny Based Crypto on Embedded Devices.
PAPER_765 = "2^384*3^154*5^5*7^22*11^6*17^3*29^3*37^2*43-1"
PAPER_957 = "2^480*3^192*5^17*7^9*11^4*13^10*17^5*19*31^2*43*47^3-1"


def some_of(cases, *name, count=1):
    """So many of the cases, by the seed; or all of them with ZEROWORD_SWEEP=all.

    Choices with different names are independent. Two remainders of the one seed would not be, and would
    leave some pairs of cases without a turn.
    """
    cases = list(cases)
    if os.environ.get("ZEROWORD_SWEEP") == "all":
        return cases
    return random.Random(repr((SEED, name))).sample(cases, count)


def shared_file(name):
    if not (SHARED / name).exists():
        pytest.skip(f"the reference file {name} is absent")
    return SHARED / name


def generate_stubs(folder):
    """Writes the Python stubs of proto/ to `folder`, makes zeroword.v1 importable, and gives its modules."""
    # The tests fork only to run a program, which gRPC's handlers would slow and make noisy.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    protos = sorted((ROOT / "proto").glob("zeroword/v1/*.proto"))
    outputs = [f"--{kind}_out={folder}" for kind in ("python", "pyi", "grpc_python")]
    subprocess.check_call(
        [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}", *outputs, *protos]
    )
    sys.path.insert(0, str(folder))
    names = [proto.stem + ending for proto in protos for ending in ("_pb2", "_pb2_grpc")]
    modules = {name: importlib.import_module(f"zeroword.v1.{name}") for name in names}
    return SimpleNamespace(folder=folder, **modules)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Zeroword:
    def __init__(self, home, binary=BINARY, **process_options):
        self.home = home
        self.binary = binary
        self.options = process_options
        self.children = []
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(("ZEROWORD_", "PG"))}
        self.environment["ZEROWORD_HOME"] = str(home)
        self.environment["ZEROWORD_RECONNECT"] = "1"
        self.environment["ZEROWORD_LOCK"] = str(home.parent / "machine.lock")

    def start(self, *words, env=None, **options):
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **self.options, **options}
        process = subprocess.Popen(
            [self.binary, *(word if isinstance(word, bytes) else str(word) for word in words)],
            env=self.environment | (env or {}),
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
            **settings,
        )
        self.children.append(process)
        return process

    def run(self, *words, status=0, **options):
        return finish(self.start(*words, **options), status)

    def json(self, *words, **options):
        return json.loads(self.run(*words, "--format", "json", **options).stdout)

    def sql(self, query):
        url = self.run("db", "url").stdout.strip()
        command = ["psql", "--no-psqlrc", "-At", url, "-c", query]
        return subprocess.check_output(command, env=self.environment, text=True).splitlines()

    def job_beyond(self, done, *words):
        """Waits until the newest job is running and has committed more than `done` candidates."""

        def newest():
            jobs = self.json("jobs", "list", *words)
            return jobs and jobs[-1]["state"] == "running" and jobs[-1]["candidates_done"] > done and jobs[-1]

        return eventually(newest)

    def serve(self, *words, token=False):
        """Open to any client or proxy; with `token`, only to this one's commands, as is the default."""
        process = self.start("serve", "--listen", "127.0.0.1:0", *words, *([] if token else ["--no-token"]))
        address = process.stdout.readline().strip()
        assert address.startswith("127.0.0.1:"), process.stderr.read()
        return process, address

    def close(self):
        for process in self.children:
            if process.poll() is None:
                process.kill()
                process.communicate()
        if (self.home / "postgres").exists():
            self.run("db", "stop")


def finish(process, status=0, timeout=PATIENCE):
    stdout, stderr = process.communicate(timeout=timeout)
    assert process.returncode == status, f"{process.args} gave {process.returncode}:\n{stderr}"
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


@contextmanager
def fresh_zeroword():
    folder = Path(tempfile.mkdtemp(prefix="zeroword-test-"))
    zeroword = Zeroword(folder / "home")
    try:
        yield zeroword
    finally:
        zeroword.close()
        shutil.rmtree(folder)
