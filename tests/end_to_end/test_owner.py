"""A server that is given no token lets only its owner in, and its token goes to nobody else."""

import os
import pwd
import shutil
import socket
import stat
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest
from guarded import Served, bearer, outcome
from harness import BINARY, ENDLESS, PATIENCE, Zeroword, finish

PUBLISHED = "/zeroword.v1.Catalog/ListPublished"


def token_file(served):
    return Path(served.lines(event="start")[0]["token_file"])


@pytest.fixture
def nobody():
    """The program as another user runs it, from a folder that this user can enter."""
    if os.geteuid() != 0:
        pytest.skip("only root can act as another user")
    user = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.chown(folder, user.pw_uid, user.pw_gid)
        identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": folder}
        other = Zeroword(folder / "home", shutil.copy(BINARY, folder), **identity)
        yield other
        other.close()


@contextmanager
def successor(address):
    """Another program on that port. Gives the metadata of the calls that reach it."""
    heard = []

    class Listener(grpc.GenericRpcHandler):
        def service(self, details):
            heard.append(dict(details.invocation_metadata))

    server = grpc.server(ThreadPoolExecutor(1), [Listener()])
    server.add_insecure_port(address)
    server.start()
    try:
        yield heard
    finally:
        server.stop(0).wait()


def test_the_token_is_private_and_lasts_as_long_as_its_server(zeroword, tmp_path):
    served = Served(zeroword, tmp_path / "log")
    file = token_file(served)
    assert file == zeroword.home / "servers" / os.uname().nodename / f"{served.address}.token"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]
    token = file.read_text().strip()
    with served.channel() as channel:
        assert outcome(channel, PUBLISHED)[0] == "UNAUTHENTICATED"
        assert outcome(channel, PUBLISHED, metadata=bearer(token))[0] == "OK"
    zeroword.run("verify", 7, "--server", served.address)
    zeroword.run("verify", 7, env={"ZEROWORD_SERVER": f"localhost:{served.port}"})
    served.process.terminate()
    assert served.process.wait(PATIENCE) == 0
    assert list(file.parent.iterdir()) == [] and token not in served.log.read_text()

    assert zeroword.start("serve", "--listen", served.address).stdout.readline()
    with served.channel() as channel:
        assert outcome(channel, PUBLISHED, metadata=bearer(token))[0] == "UNAUTHENTICATED"


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]"])
def test_a_long_home_and_a_second_server_on_the_port(zeroword, tmp_path, host):
    if host == "[::1]":
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            pytest.skip("this machine has no IPv6")
    env = {"ZEROWORD_HOME": str(tmp_path / ("long?#% " * 20))}
    address = f"{host}:{Served(zeroword, tmp_path / 'log', host=host, env=env).port}"
    assert "in use" in zeroword.run("serve", "--listen", address, env=env, status=1).stderr
    zeroword.run("verify", 7, "--server", address, env=env)


def test_another_user_is_refused(zeroword, nobody):
    zeroword.home.mkdir()
    for folder in (zeroword.home.parent, zeroword.home):
        folder.chmod(0o755)
    address = zeroword.serve(token=True)[1]
    primes = nobody.home.parent / "primes.txt"
    primes.write_text("65537\n")
    primes.chmod(0o644)
    for words in (["import", primes], ["jobs", "cancel", 1], ["db", "stop"], ["list"]):
        for env in ({}, {"ZEROWORD_HOME": str(zeroword.home)}):
            assert "a token is needed" in nobody.run(*words, "--server", address, env=env, status=1).stderr
    nobody.run("verify", 7, "--server", zeroword.serve()[1])


def test_a_folder_of_another_user_is_refused(zeroword, nobody):
    assert nobody.serve(token=True)
    told = zeroword.run("serve", "--listen", "127.0.0.1:0", env={"ZEROWORD_HOME": str(nobody.home)}, status=1)
    assert "another user" in told.stderr


def test_root_reaches_the_server_of_the_systemd_unit(zeroword, nobody):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("a mount namespace is needed, to stand in for /var/lib")
    address = nobody.serve(token=True)[1]
    script = 'mount -t tmpfs none /var/lib && ln -s "$1" /var/lib/zeroword && "$2" verify 7 --server "$3"'
    command = ["unshare", "--mount", "sh", "-c", script, "sh", nobody.home, BINARY, address]
    subprocess.run(command, env=zeroword.environment, check=True, timeout=PATIENCE)


def test_whoever_takes_the_port_gets_no_token(zeroword):
    server, address = zeroword.serve(token=True)
    search = zeroword.start("search", *ENDLESS, "--server", address, env={"ZEROWORD_RECONNECT": "100"})

    def await_line(text):
        assert any(text in line for line in iter(search.stderr.readline, ""))

    await_line("Job 1")
    server.kill()
    await_line("Reconnecting")
    assert list(zeroword.home.glob("servers/*/*.token"))
    with successor(address) as heard:
        zeroword.run("verify", 7, "--server", address, status=1)
        zeroword.run("verify", 7, "--server", address, env={"ZEROWORD_TOKEN": "given"}, status=1)
    assert [metadata.get("authorization") for metadata in heard] == [None, "Bearer given"]

    zeroword.start("serve", "--listen", address)
    await_line("Reconnected")
    zeroword.run("jobs", "cancel", 1, "--server", address)
    finish(search, 1)
