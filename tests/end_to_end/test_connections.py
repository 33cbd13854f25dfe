"""What reaches the database's sessions: libpq's environment, and a pooler's other clients."""

import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from disturbance import Sql
from harness import DENSE, eventually, fresh_zeroword

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
FOR_ANOTHER_SERVER = {
    "PGGSSENCMODE": "require",
    "PGCHANNELBINDING": "require",
    "PGSERVICE": "absent",
    "PGTARGETSESSIONATTRS": "standby",
    "PGOPTIONS": "-c default_transaction_read_only=on",
    "PGREQUIREPEER": "no-such-user",
    "PGSSLMODE": "nonsense",
    "PGTZ": "Nowhere/Land",
    "PGDATESTYLE": "nonsense",
    "PGCLIENTENCODING": "nonsense",
}
# pgbouncer itself sets these two for each client.
SESSION = """select name, setting from pg_settings
             where source = 'session' and name not in ('application_name', 'client_encoding')
             union all select 'lock', objid::text from pg_locks where locktype = 'advisory'"""


@pytest.fixture(scope="module")
def source():
    with fresh_zeroword() as zeroword:
        zeroword.environment |= FOR_ANOTHER_SERVER
        zeroword.run("search", *DENSE)
        for name in FOR_ANOTHER_SERVER:
            del zeroword.environment[name]
        yield zeroword


def test_the_environment_does_not_reach_the_private_server(source, zeroword, tmp_path):
    source.run("db", "backup", tmp_path / "backup", env=FOR_ANOTHER_SERVER)
    zeroword.run("db", "restore", tmp_path / "backup", env=FOR_ANOTHER_SERVER)
    zeroword.run("db", "upgrade", env=FOR_ANOTHER_SERVER)
    zeroword.run("db", "stop", env=FOR_ANOTHER_SERVER)
    assert zeroword.json("list", env=FOR_ANOTHER_SERVER) == source.json("list") != []


def test_the_environment_applies_to_a_users_own_server(source, tmp_path):
    url = Sql(source).url
    place = {"PGHOST": parse_qs(urlsplit(url).query)["host"][0], "PGUSER": "zeroword"}
    assert source.json("list", "--db", "dbname=postgres", env=place) == source.json("list")
    source.run("db", "backup", tmp_path / "backup", "--db", "dbname=postgres", env=place)
    assert "absent" in source.run("list", "--db", url, env={"PGSERVICE": "absent"}, status=1).stderr


@contextmanager
def pooler(zeroword, settings):
    """Gives the URL of a pgbouncer in front of the private server, on a socket beside that one's."""
    if not PGBOUNCER:
        pytest.skip("pgbouncer is not installed")
    sql = Sql(zeroword)
    folder = zeroword.home / "postgres"
    zeroword.home.parent.chmod(0o711)
    zeroword.home.chmod(0o711)
    (folder / "pooler.ini").write_text(
        f"[databases]\npostgres = host={folder} user=zeroword\n"
        f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\nauth_type = any\n{settings}\n"
    )
    sql.url = sql.command[-1] = sql.url.replace("port=5432", "port=6432")
    command = [PGBOUNCER, "--quiet", folder / "pooler.ini"]
    with subprocess.Popen(command, user=folder.stat().st_uid) as process:
        try:
            eventually(lambda: process.poll() is not None or sql("select 1", check=False))
            yield sql
        finally:
            process.kill()


@pytest.mark.parametrize(
    "settings",
    [
        "pool_mode = transaction\ndefault_pool_size = 1",
        "pool_mode = transaction\nserver_round_robin = 1",
        "pool_mode = statement",
    ],
)
def test_a_pooler_that_shares_sessions_is_refused_and_keeps_nothing(source, tmp_path, settings):
    source.run("db", "backup", tmp_path / "backup")
    with pooler(source, settings) as sql:
        # Several sessions in the pool, where it may have them.
        command = [*sql.command, "-c", "select pg_sleep(0.1)"]
        for client in [subprocess.Popen(command, env=sql.environment) for _ in range(3)]:
            assert client.wait() == 0
        for words in (
            ["search", "--cofactor", "1..99", "--x", 64],
            ["list"],
            ["worker", "--job", 1],
            ["db", "backup", tmp_path / "other"],
            ["db", "restore", tmp_path / "backup"],
        ):
            assert "session mode" in source.run(*words, "--db", sql.url, status=2).stderr
        assert [sql(SESSION) for _ in range(3)] == [[], [], []]


def test_a_pooler_in_session_mode_serves(source, tmp_path):
    with pooler(source, "pool_mode = session") as sql:
        assert source.json("search", "--cofactor", "1..99", "--x", 64, "--db", sql.url)
        source.run("db", "backup", tmp_path / "backup", "--db", sql.url)
        eventually(lambda: sql(SESSION) == [])
    with pooler(source, "pool_mode = session\ndefault_pool_size = 1") as sql:
        assert source.json("list", "--db", sql.url) == source.json("list")
