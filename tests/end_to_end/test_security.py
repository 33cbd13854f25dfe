"""TLS, tokens, and the files that are their owner's alone."""

import os
import secrets
import stat

import pytest
from guarded import HEALTH, SERVING, Served, bearer, make_credentials, outcome, private_file
from harness import DENSE, PATIENCE

READ_ONLY = {"ResolveSpec", "GetJob", "ListJobs", "WatchJob", "ListHits"} | {
    "ListPrimes",
    "StreamPrimes",
    "CountPrimes",
    "ListPublished",
    "GetPrime",
}


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return make_credentials(tmp_path_factory.mktemp("keys"))


@pytest.fixture(scope="module")
def secured(catalogue, keys, tmp_path_factory):
    flags = ["--tls-cert", keys.cert, "--tls-key", keys.key, "--token-file", keys.full_file]
    flags += ["--read-token-file", keys.read_file, "--log-level", "debug"]
    served = Served(catalogue, tmp_path_factory.mktemp("log") / "log", *flags, host="0.0.0.0")
    served.flags = ["--server", f"localhost:{served.port}", "--tls-ca", keys.ca]
    yield served
    served.process.terminate()
    assert served.process.wait(PATIENCE) == 0
    assert keys.full not in served.log.read_text() and keys.read not in served.log.read_text()


def test_every_method_checks_the_token(secured, keys, stubs):
    modules = [module for name, module in vars(stubs).items() if name.endswith("_pb2")]
    services = [service for module in modules for service in module.DESCRIPTOR.services_by_name.values()]
    methods = [f"/{service.full_name}/{method.name}" for service in services for method in service.methods]
    assert len(methods) >= 23
    wrong = [[], bearer(keys.full[:-1]), bearer(keys.full + "0"), [("authorization", keys.full)]]
    with secured.channel(keys.ca) as channel:
        for method in [*methods, "/zeroword.v1.Search/AddedLater"]:
            for metadata in wrong:
                assert outcome(channel, method, metadata=metadata)[0] == "UNAUTHENTICATED", method
            code = outcome(channel, method, metadata=bearer(keys.read))[0]
            allowed = {"OK", "INVALID_ARGUMENT", "NOT_FOUND"}
            assert code in (allowed if method.split("/")[2] in READ_ONLY else {"PERMISSION_DENIED"}), method
        reflection = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
        assert outcome(channel, reflection)[0] == "UNAUTHENTICATED"
        assert channel.unary_unary(HEALTH + "Check")(b"") == SERVING
    with secured.channel() as plain:
        assert outcome(plain, HEALTH + "Check")[0] == "UNAVAILABLE"


def test_a_read_only_token_reads_and_does_no_work(catalogue, secured, keys):
    reader = [*secured.flags, "--token-file", keys.read_file]
    primes = catalogue.json("list")
    assert primes and catalogue.json("list", *reader) == primes
    assert catalogue.json("jobs", "watch", 1, *reader)
    catalogue.run("show", "p434", *reader)
    for words in (["search", "--primes", "3..5"], ["db", "url"], ["db", "stop"], ["verify", "7"]):
        assert "read-only" in catalogue.run(*words, *reader, status=1).stderr
    assert len(catalogue.json("jobs", "list")) == 1


def test_a_full_token_from_the_environment(catalogue, secured, keys):
    env = {"ZEROWORD_SERVER": f"localhost:{secured.port}", "ZEROWORD_TLS_CA": str(keys.ca)}
    assert catalogue.json("search", *DENSE, env=env | {"ZEROWORD_TOKEN": keys.full})
    catalogue.run("verify", "7", env=env | {"ZEROWORD_TOKEN_FILE": str(keys.full_file)})


def test_a_client_is_told_why_it_failed(catalogue, secured, server, keys):
    name, guess = f"localhost:{secured.port}", secrets.token_hex(32)
    for flags, token, cause, status in [
        (secured.flags, "", "a token is needed", 1),
        (secured.flags, guess, "the token is wrong", 1),
        (["--server", name], keys.full, "expects TLS", 1),
        (["--server", name, "--tls"], keys.full, "unknown authority", 1),
        (["--server", name, "--tls-ca", keys.other_ca], keys.full, "unknown authority", 1),
        (["--server", secured.address, "--tls-ca", keys.ca], keys.full, "not for 127.0.0.1", 1),
        (["--server", server, "--tls-ca", keys.ca], keys.full, "does not speak TLS", 1),
        (["--server", name, "--tls-ca", keys.key], keys.full, "no PEM certificate", 2),
        (["--server", f"0.0.0.0:{secured.port}"], keys.full, "never sent in plain text", 2),
        ([*secured.flags, "--token-file", keys.full], "", "cannot read", 2),
    ]:
        told = catalogue.run("list", *flags, env={"ZEROWORD_TOKEN": token}, status=status).stderr
        assert cause in told and told.count("\n") == 1, told
        assert keys.full not in told and guess not in told


def test_a_token_is_not_logged_wherever_it_is_put(secured, keys, stubs):
    metadata = [*bearer(keys.full), ("x-request-id", f"id-{keys.read}")]
    with secured.channel(keys.ca) as channel:
        assert outcome(channel, f"/a/{keys.full}", metadata=metadata)[0] == "UNIMPLEMENTED"
    assert secured.lines(method="/a/[token]", request_id="id-[token]", role="full")


def test_a_token_on_loopback(zeroword, keys, tmp_path):
    env = {"ZEROWORD_TOKEN": keys.full}
    served = Served(zeroword, tmp_path / "log", env=env)
    verify = ["verify", "7", "--server", served.address]
    zeroword.run(*verify, env=env)
    assert "token" in zeroword.run(*verify, status=1).stderr
    assert [line["role"] for line in served.lines(event="call")] == ["full", "none"]


def test_an_unsafe_server_does_not_start(zeroword, keys, tmp_path):
    tls = ["--tls-cert", keys.cert, "--tls-key", keys.key]
    for name, text in (("open", keys.full), ("open.key", keys.key.read_text())):
        private_file(tmp_path / name, text).chmod(0o644)
    for flags, env, cause in [
        (["--listen", "0.0.0.0:0", *tls], {}, "needs a token"),
        (["--listen", "0.0.0.0:0", "--token-file", keys.full_file], {}, "needs TLS"),
        (["--token-file", tmp_path / "open"], {}, "chmod 600"),
        (["--token-file", private_file(tmp_path / "empty", "\n")], {}, "no token"),
        ([], {"ZEROWORD_TOKEN": ""}, "is empty"),
        ([], {"ZEROWORD_TOKEN": "hunter2"}, "too weak"),
        ([], {"ZEROWORD_READ_TOKEN": "ab" * 32}, "too weak"),
        ([], {"ZEROWORD_TOKEN": f"hunter2 {keys.full}"}, "no blank"),
        (["--token-file", keys.full_file], {"ZEROWORD_READ_TOKEN": keys.full}, "both"),
        (["--tls-cert", keys.cert], {}, "--tls-key"),
        (["--tls-cert", keys.ca, "--tls-key", keys.key], {}, "not the key"),
        (["--tls-cert", keys.cert, "--tls-key", tmp_path / "open.key"], {}, "chmod 600"),
        (["--no-token", "--listen", "0.0.0.0:0", *tls], {}, "loopback alone"),
        (["--no-token"], {"ZEROWORD_TOKEN": keys.full}, "cannot be used with a token"),
        (["--log-level", "loud"], {}, "--log-level"),
    ]:
        told = zeroword.run("serve", *flags, env=env, status=2).stderr
        assert cause in told and keys.full not in told and "hunter2" not in told, told


def test_a_database_password_is_not_logged(zeroword, tmp_path):
    url = f"postgresql://someone:hush-hush@/primes?host={tmp_path}"
    served = Served(zeroword, tmp_path / "log", "--db", url)
    told = zeroword.run("list", "--server", served.address, status=1).stderr
    assert served.lines(code="UNAVAILABLE") and "hush" not in told + served.log.read_text()


def test_the_cache_is_private_and_bounded(zeroword, tmp_path):
    numbers = tmp_path / "numbers"
    numbers.write_text("3 5\n")
    calc = ["calc", "mul", "2^61-1", "--in", numbers]
    cache = zeroword.home / "kernels"
    cache.mkdir(parents=True)
    cache.chmod(0o777)
    for age in range(1, 7):
        (cache / f"{age}.so").write_bytes(bytes(300_000))
        os.utime(cache / f"{age}.so", (0, 1e9 - age))
    product = zeroword.run(*calc, env={"ZEROWORD_CACHE_MB": "1"}).stdout
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700
    assert (cache / "1.so").exists() and not (cache / "4.so").exists()

    kernels = [file for file in cache.iterdir() if len(file.name) > 60]
    for file in kernels:
        file.chmod(0o666)
    assert zeroword.run(*calc).stdout == product
    assert {stat.S_IMODE(file.stat().st_mode) for file in kernels} == {0o600}

    zeroword.home.chmod(0o777)
    assert "anyone could replace" in zeroword.run(*calc, status=1).stderr


def test_the_private_database_is_private(catalogue):
    assert stat.S_IMODE(catalogue.home.stat().st_mode) & 0o077 == 0
    assert stat.S_IMODE((catalogue.home / "postgres").stat().st_mode) == 0o700
    assert catalogue.sql("show listen_addresses") == [""]
