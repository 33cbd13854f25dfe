"""`db upgrade`, and backups between major versions of PostgreSQL."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

import pytest
from disturbance import Sql
from harness import DENSE, eventually, finish, fresh_zeroword
from versions import NEW, OLD, SYSTEM, create_cluster, programs_of, with_versions

OWN_THINGS = [
    "create table public.notes as select 'mine é' as note",
    "create role reader",
    "grant select on public.notes to reader",
    "create database other",
    "insert into zeroword_data.arrays (search_id, slurm_job) values (1, 7)",
]


def major(zeroword):
    return int(zeroword.sql("show server_version_num")[0]) // 10000


def everything(zeroword):
    sql = Sql(zeroword)
    tables = sql(
        "select schemaname || '.' || tablename from pg_tables where schemaname ~ '^(zeroword|public)'"
    )
    sources = [f"{table} t" for table in tables] + [
        "(select sequencename, last_value from pg_sequences) t",
        "(select datname from pg_database) t",
        "has_table_privilege('reader', 'public.notes', 'select') t",
    ]
    return sorted(
        sql(" union all ".join(f"select $${source}$$, t::text from {source}" for source in sources))
    )


def clusters(zeroword):
    return sorted(path.name for path in (zeroword.home / "postgres").iterdir() if path.is_dir())


@pytest.fixture
def old(zeroword):
    """A catalogue on the old version, which is still installed."""
    create_cluster(zeroword, OLD)
    zeroword.environment |= with_versions(OLD)
    zeroword.run("search", *DENSE)
    sql = Sql(zeroword)
    for statement in OWN_THINGS:
        sql(statement)
    return zeroword


@contextmanager
def stalled_upgrade(zeroword, folder):
    """Gives `db upgrade` once it has dumped the old database. Its psql waits for the file `go`."""
    folder.mkdir()
    for program in ("initdb", "postgres", "pg_dumpall", "psql"):
        wait = f"touch {folder}/waiting; until [ -e {folder}/go ]; do sleep 0.05; done; . {folder}/go\n"
        lines = f'#!/bin/sh\n{wait if program == "psql" else ""}exec {programs_of(NEW) / program} "$@"\n'
        (folder / program).write_text(lines)
        (folder / program).chmod(0o755)
    command = zeroword.start("db", "upgrade", env={"PATH": f"{zeroword.environment['PATH']}:{folder}"})
    try:
        eventually(lambda: command.poll() is not None or (folder / "waiting").exists())
        yield command
    finally:
        (folder / "go").touch()


def test_an_upgrade_is_offered_and_the_error_names_a_way_across(old):
    before = everything(old)
    assert "run `zeroword db upgrade`" in old.run("list").stderr
    assert old.run("verify", 127).stderr == ""
    old.run("db", "stop")

    old.environment["PATH"] = os.environ["PATH"]
    for words in (["list"], ["db", "backup", old.home / "backup"], ["db", "upgrade"]):
        message = old.run(*words, status=1).stderr
        assert f"-c conda-forge postgresql={OLD}" in message
    folder = re.search(r"micromamba create -y -p (\S+)", message)[1]
    way = message.splitlines()[-1].replace(f"{folder}/bin", str(programs_of(OLD)))
    subprocess.run(way.replace(" zeroword ", f" {old.binary} "), shell=True, env=old.environment, check=True)
    assert major(old) == max(SYSTEM) and everything(old) == before
    assert "upgrade" not in old.run("list").stderr and clusters(old) == ["data", f"data.{OLD}"]
    assert old.json("db", "upgrade") == {"from": max(SYSTEM), "to": max(SYSTEM), "kept": None}

    # A crash between the last two renamings.
    old.run("db", "stop")
    (old.home / "postgres/data").rename(old.home / "postgres/data.upgraded")
    assert everything(old) == before


def test_an_upgrade_that_is_cut_short_or_raced_loses_nothing(old):
    before = everything(old)
    scratch = old.home.parent
    with stalled_upgrade(old, scratch / "killed") as command:
        command.kill()
        finish(command, -signal.SIGKILL)
    assert major(old) == OLD and clusters(old) == ["data"]
    with stalled_upgrade(old, scratch / "interrupted") as command:
        command.send_signal(signal.SIGINT)
        finish(command, 130)
    with stalled_upgrade(old, scratch / "failed") as command:
        (scratch / "failed/fate").write_text("echo 'ERROR: no room'; exit 3")
        (scratch / "failed/fate").rename(scratch / "failed/go")
        assert "no room" in finish(command, 1).stderr
    assert clusters(old) == ["data"] and major(old) == OLD and everything(old) == before

    sql = Sql(old)
    (scratch / "late.txt").write_text("2^127-1\n")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(sql.command, env=sql.environment, text=True, **pipes) as connected:
        print("select 1;", file=connected.stdin, flush=True)
        connected.stdout.readline()
        with stalled_upgrade(old, scratch / "raced") as command:
            assert "terminating connection" in connected.communicate("delete from public.notes;")[1]
            late = old.start("import", scratch / "late.txt", env=with_versions(OLD, NEW))
    finish(command)
    finish(late)
    old.environment |= with_versions(NEW)
    assert major(old) == NEW and old.sql("select count(*) from primes where bits = 127") == ["1"]
    old.sql("delete from zeroword_data.primes where bits = 127")
    assert everything(old) == before


def test_backups_cross_between_versions(old, tmp_path):
    primes = old.json("list")
    sql = Sql(old)
    by_new_client = tmp_path / "by-new-client"
    subprocess.run(
        [programs_of(NEW) / "pg_dump", "-Fc", "-n", "zeroword*", "-f", by_new_client, sql.url], check=True
    )
    new_first = {"PATH": f"{programs_of(NEW)}:{os.environ['PATH']}"}
    old.run("db", "backup", tmp_path / "ours", "--db", sql.url, env=new_first)
    (tmp_path / "damaged").write_bytes(by_new_client.read_bytes()[:-100])

    def restore(name, **options):
        sql(f'create database "{name}"')
        url = sql.url.replace("/postgres?", f"/{name}?")
        message = old.run("db", "restore", tmp_path / name, "--db", url, **options).stderr
        return old.json("list", "--db", url), message

    assert restore("ours")[0] == primes
    assert restore("by-new-client", env=new_first)[0] == primes
    assert restore("damaged", env=new_first, status=1)[0] == []

    with fresh_zeroword() as new:
        create_cluster(new, NEW)
        new.environment |= with_versions(NEW)
        new.run("db", "restore", tmp_path / "ours")
        new.run("db", "backup", tmp_path / "newest")
        words = ["db", "backup", tmp_path / "none", "--db", Sql(new).url]
        assert f"postgresql-client-{NEW}" in old.run(*words, status=1).stderr
    assert restore("newest", env=new_first)[0] == primes


def test_only_a_private_database_is_upgraded(zeroword):
    assert zeroword.json("db", "upgrade") == {"from": None, "to": None, "kept": None}
    assert "private" in zeroword.run("db", "upgrade", "--db", f"host={zeroword.home}", status=2).stderr
