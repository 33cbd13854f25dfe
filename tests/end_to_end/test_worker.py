"""`zeroword worker` by itself, and what --slurm refuses before it needs Slurm."""

import os
import signal

import pytest
from harness import DENSE, ENDLESS, finish, fresh_zeroword

CPU = ["--device", "cpu", "--threads", "1"]


def interrupt_new_job(zeroword, *spec):
    search = zeroword.start("search", *spec)
    done = zeroword.job_beyond(0)["candidates_done"]
    search.send_signal(signal.SIGINT)
    finish(search, 130)
    return done


def test_a_worker_obeys_signals_and_cancellation(zeroword):
    interrupt_new_job(zeroword, *ENDLESS)
    url = zeroword.run("db", "url").stdout.strip()

    worker = zeroword.start("worker", "--db", url, "--device", "cpu", env={"SLURM_CPUS_PER_TASK": "1"})
    zeroword.job_beyond(zeroword.json("jobs", "show", 1)["candidates_done"])
    worker.terminate()
    assert "1 thread." in finish(worker, 130).stderr
    assert zeroword.sql("select count(owner) from zeroword_data.shards") == ["0"]

    worker = zeroword.start("worker", "--db", url, "--job", 1, *CPU)
    zeroword.job_beyond(0)
    zeroword.run("jobs", "cancel", 1)
    assert "is cancelled" in finish(worker).stderr
    assert "is cancelled" in zeroword.run("worker", "--db", url, "--job", 1).stderr
    assert "No job is open" in zeroword.run("worker", "--db", url).stderr
    assert zeroword.json("jobs", "show", 1)["state"] == "cancelled"
    assert "job 9" in zeroword.run("worker", "--db", url, "--job", 9, status=2).stderr


def test_workers_finish_a_job_or_stop_at_its_limit(zeroword, catalogue):
    zeroword.run("search", *DENSE, *CPU, "--limit", 1)
    url = zeroword.run("db", "url").stdout.strip()
    before = zeroword.json("jobs", "show", 1)
    zeroword.run("worker", "--db", url, "--job", 1)
    assert before["state"] == "stopped" and zeroword.json("jobs", "show", 1) == before

    zeroword.sql("update zeroword_data.searches set result_limit = null")
    for worker in [zeroword.start("worker", "--db", url, "--job", 1, *CPU) for _ in range(3)]:
        assert "is finished" in finish(worker).stderr
    assert zeroword.json("jobs", "watch", 1) == catalogue.json("jobs", "watch", 1)
    assert zeroword.sql("select settled_results = primes from jobs") == ["t"]


def test_sbatch_gets_the_database_and_no_token(zeroword, tmp_path):
    sbatch = tmp_path / "sbatch"
    sbatch.write_text("#!/bin/sh\nenv | grep ^ZEROWORD_\nexit 1\n")
    sbatch.chmod(0o755)
    variables = {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "ZEROWORD_DB": zeroword.run("db", "url").stdout.strip(),
        "ZEROWORD_TOKEN": "hush-full",
        "ZEROWORD_READ_TOKEN": "hush-read",
    }
    with fresh_zeroword() as login:
        said = login.run("search", *DENSE, "--slurm", env=variables, status=1).stderr
    assert "ZEROWORD_DB=" in said and "hush" not in said


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["search", *DENSE, "--slurm"], "private database"),
        (["jobs", "resume", 1, "--slurm"], "private database"),
        (["search", *DENSE, "--slurm", "--no-store"], "--no-store"),
        (["search", *DENSE, "--slurm", "--tasks", 0], "--tasks"),
        (["search", *DENSE, "--tasks", 2], "goes with --slurm"),
        (["search", *DENSE, "--", "--time=5"], "go with --slurm"),
        (["worker"], "--db URL"),
    ],
)
def test_refusals_create_nothing(zeroword, words, cause):
    assert cause in zeroword.run(*words, status=2).stderr
    assert not (zeroword.home / "postgres").exists()


def test_slurm_needs_sbatch_and_a_shared_database(zeroword, catalogue):
    url = catalogue.run("db", "url").stdout.strip()
    search = ["search", *ENDLESS, "--slurm", "--db", url]
    assert "private database" in catalogue.run(*search, status=2).stderr
    assert "sbatch is not in PATH" in zeroword.run(*search, env={"PATH": "/nonexistent"}, status=1).stderr
    assert len(catalogue.json("jobs", "list")) == 1
