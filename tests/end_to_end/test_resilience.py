"""Nothing is lost or repeated, whatever stops a search."""

import os
import pwd
import random
import shutil
import signal
import time

import pytest
from disturbance import LONG, SLOWLY, fill_disk, kill_database, rows_of, small_disk, undisturbed_rows
from harness import BINARY, DENSE, ENDLESS, SEED, Zeroword, finish


@pytest.fixture
def undisturbed():
    return undisturbed_rows()


def test_stopped_by_time_and_limits(zeroword, undisturbed):
    zeroword.run("search", *LONG, *SLOWLY, "--time", 0.2)
    assert zeroword.json("jobs", "show", 1)["state"] == "stopped"
    first = zeroword.json("jobs", "resume", 1, "--limit", 2)
    zeroword.run("jobs", "resume", 1)
    assert rows_of(zeroword) == undisturbed
    assert len(first) == 2 and zeroword.json("search", *LONG, "--limit", 2) == first


def test_killed_at_random_moments(zeroword, undisturbed):
    print("seed", SEED)
    chance = random.Random(SEED)
    # The first blow falls while the database is being made.
    search = zeroword.start("search", *LONG, *SLOWLY)
    time.sleep(chance.uniform(0.05, 0.6))
    search.kill()
    search.communicate()

    done = 0
    for blow in chance.sample(["kill", "interrupt", "database", "both"], 4):
        search = zeroword.start("search", *LONG, *SLOWLY)
        done = zeroword.job_beyond(done)["candidates_done"]
        time.sleep(chance.uniform(0, 0.1))
        if blow in ("database", "both"):
            kill_database(zeroword)
        if blow == "database":
            done = zeroword.job_beyond(done)["candidates_done"]
        search.send_signal(signal.SIGINT if blow == "interrupt" else signal.SIGKILL)
        finish(search, 130 if blow == "interrupt" else -signal.SIGKILL)
        job = zeroword.json("jobs", "show", 1)
        assert done <= job["candidates_done"] < job["candidates"]
        done = job["candidates_done"]

    assert "resuming" in zeroword.run("jobs", "resume", 1).stderr
    assert rows_of(zeroword) == undisturbed


def test_two_commands_at_once(zeroword, undisturbed):
    both = [zeroword.start("search", *LONG, "--threads", 1, "--format", "csv") for _ in range(2)]
    first, second = (finish(search).stdout for search in both)
    assert first == second
    assert rows_of(zeroword) == undisturbed


def test_ctrl_c_says_how_to_go_on(zeroword):
    search = zeroword.start("search", *ENDLESS)
    zeroword.job_beyond(0)
    search.send_signal(signal.SIGINT)
    assert "zeroword jobs resume 1" in finish(search, 130, timeout=4).stderr
    assert "interrupted" in zeroword.run("jobs", "watch", 1, status=1).stderr


def test_ctrl_c_leaves_a_valid_document_without_a_store(zeroword):
    search = zeroword.start("search", *ENDLESS, "--no-store", "--format", "json")
    while "Searching" not in search.stderr.readline():
        assert search.poll() is None
    search.send_signal(signal.SIGINT)
    assert finish(search, 130, timeout=4).stdout.endswith("]\n")


def test_a_job_on_a_server(zeroword):
    service, address = zeroword.serve()
    remote = ["--server", address]
    assert zeroword.run("search", *ENDLESS, "--detach", *remote).stdout == "1\n"

    search = zeroword.start("search", *ENDLESS, *remote)
    while "joining" not in search.stderr.readline():
        assert search.poll() is None
    search.send_signal(signal.SIGINT)
    assert "runs on" in finish(search, 130, timeout=4).stderr
    zeroword.job_beyond(0, *remote)

    watch = zeroword.start("jobs", "watch", 1, *remote)
    assert zeroword.json("jobs", "cancel", 1, *remote)["state"] == "cancelled"
    assert "cancelled" in finish(watch, 1).stderr

    resume = zeroword.start("jobs", "resume", 1, "--threads", 1, *remote)
    done = zeroword.job_beyond(0, *remote)["candidates_done"]
    service.terminate()
    finish(service, 0, timeout=4)
    assert address in finish(resume, 1).stderr
    job = zeroword.json("jobs", "show", 1)
    assert job["state"] == "interrupted" and job["candidates_done"] >= done


def test_an_ordinary_user(zeroword, catalogue):
    user = zeroword
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        folder = zeroword.home.parent
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        binary = shutil.copy(BINARY, folder)
        user = Zeroword(
            zeroword.home, binary, user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[], cwd="/"
        )
    assert user.json("search", *DENSE) == catalogue.json("list")
    assert "has stopped" in user.run("db", "stop").stderr
    assert user.json("list") == catalogue.json("list")


def test_a_full_disk(zeroword, undisturbed):
    with small_disk(zeroword.home, "128m"):
        try:
            zeroword.run("db", "url")
            filler = fill_disk(zeroword.home, spare=65536)
            failed = zeroword.run("search", *LONG, status=1)
            assert "full" in failed.stderr or "No space left" in failed.stderr
            filler.unlink()
            zeroword.run("search", *LONG)
            assert rows_of(zeroword) == undisturbed
        finally:
            zeroword.close()
