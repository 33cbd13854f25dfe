"""The service as other clients see it: health, reflection, limits, logs and the stop."""

import json
import os
import queue
import shutil
import signal
import subprocess
from contextlib import contextmanager

import grpc
import pytest
from guarded import HEALTH, NOT_SERVING, SERVING, Served, make_credentials, outcome
from harness import ENDLESS, PATIENCE, ROOT, eventually

VERIFY = "/zeroword.v1.Catalog/VerifyNumber"
PUBLISHED = "/zeroword.v1.Catalog/ListPublished"


@pytest.fixture
def serve(zeroword, tmp_path):
    return lambda *words: Served(zeroword, tmp_path / "log", "--no-token", *words)


@contextmanager
def open_calculation(stubs, channel):
    """A call that the server has let in, and that lasts until None is put in its queue."""
    pb, requests = stubs.arithmetic_pb2, queue.Queue()
    requests.put(pb.CalculateRequest(setup=pb.CalculationSetup(prime="2^61-1", op="add")))
    call = stubs.arithmetic_pb2_grpc.ArithmeticStub(channel).Calculate(iter(requests.get, None))
    try:
        assert next(call).HasField("ready")
        yield call, requests
    finally:
        requests.put(None)


def test_grpcurl(zeroword, tmp_path):
    program = shutil.which("grpcurl", path=f"{ROOT}/build/tools/bin:{os.environ['PATH']}")
    if not program:
        pytest.skip("grpcurl is absent")
    keys = make_credentials(tmp_path)
    guards = ["--tls-cert", keys.cert, "--tls-key", keys.key, "--read-token-file", keys.read_file]
    served = Served(zeroword, tmp_path / "log", *guards)

    def grpcurl(*words, flags=("-H", f"authorization: Bearer {keys.read}"), data="{}"):
        command = [program, "-cacert", keys.ca, "-servername", "localhost", *flags]
        command += [*(["-d", data] if "/" in words[0] else []), served.address, *words]
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
        return result.stdout + result.stderr

    assert {"grpc.health.v1.Health", "zeroword.v1.Search"} <= set(grpcurl("list").split())
    assert "WatchJob" in grpcurl("describe", "zeroword.v1.Search")
    check = "grpc.health.v1.Health/Check"
    assert json.loads(grpcurl(check, data='{"service": "zeroword.v1.Bench"}')) == {"status": "SERVING"}
    assert "NotFound" in grpcurl(check, data='{"service": "other"}')
    without_token = ["-import-path", ROOT / "proto", "-proto", "health.proto"]
    assert json.loads(grpcurl(check, flags=without_token)) == {"status": "SERVING"}
    assert "p751" in grpcurl(PUBLISHED[1:])
    assert "PermissionDenied" in grpcurl(VERIFY[1:], data='{"number": "7"}')
    assert "Unauthenticated" in grpcurl("list", flags=())


def test_each_limit_is_named(serve, stubs):
    number, search, calc = stubs.catalog_pb2.VerifyNumberRequest, stubs.search_pb2, stubs.arithmetic_pb2
    wide = calc.CalculateRequest(setup=calc.CalculationSetup(prime="2^4253-1", op="mul"))
    stream = "/zeroword.v1.Search/StreamSearch"
    with serve().channel() as channel:
        for method, request, cause in [
            (VERIFY, number(number="2^2^2^99"), "16384"),
            (VERIFY, number(number="1+" * 40_000 + "1"), "64 KiB"),
            (VERIFY, number(number="(" * 65 + "7" + ")" * 65), "64"),
            ("/zeroword.v1.Arithmetic/Calculate", wide, "4096"),
            (stream, search.SearchRequest(spec=search.Spec(primes="3..9000")), "1024"),
            (stream, search.SearchRequest(spec=search.Spec(primes="3..997")), "2^63"),
            (VERIFY, b"\x0a\xff\xff\xff", "not a valid message"),
            (stream, b"\xff" * 9, "not a valid message"),
            (VERIFY, b"\x0a\x01\xff", "not a valid message"),
        ]:
            code, message = outcome(channel, method, request)
            assert code == "INVALID_ARGUMENT" and cause in message.replace(",", ""), message
        code, message = outcome(channel, VERIFY, number(number="1" * (16 << 20)))
        assert code == "RESOURCE_EXHAUSTED" and str(16 << 20) in message
        packed = outcome(channel, VERIFY, number(number=" " * 9999 + "7"), compression=grpc.Compression.Gzip)
        assert packed[0] == "UNIMPLEMENTED"
        assert outcome(channel, VERIFY, number(number="7"))[0] == "OK"


def test_open_calls_are_bounded(serve, stubs):
    with serve("--max-calls", 1).channel() as channel:
        with open_calculation(stubs, channel) as (call, requests):
            code, message = outcome(channel, PUBLISHED)
            assert code == "RESOURCE_EXHAUSTED" and "--max-calls" in message
            assert channel.unary_unary(HEALTH + "Check")(b"") == SERVING
            requests.put(None)
            assert list(call) == []
        assert outcome(channel, PUBLISHED)[0] == "OK"


def test_a_reader_that_stops_loses_its_place(serve, stubs):
    served, pb = serve("--max-stall", 1, "--max-calls", 1), stubs.search_pb2
    flood = pb.SearchRequest(
        spec=pb.Spec(primes="3..19", word=8, hits=True), execution=pb.Execution(threads=1)
    )
    with served.channel(**{"http2.bdp_probe": 0}) as slow, served.channel() as other:
        call = stubs.search_pb2_grpc.SearchStub(slow).StreamSearch(flood)
        assert "--max-stall" in eventually(lambda: served.lines(code="RESOURCE_EXHAUSTED"))[0]["error"]
        assert outcome(other, PUBLISHED)[0] == "OK"
        with pytest.raises(grpc.RpcError):
            list(call)


def test_the_log(serve, stubs):
    served = serve()
    hostile = stubs.catalog_pb2.PrimeQuery(op='x\n{"level":"error"}\x1b[2J\u2028' + "é" * 3000)
    with served.channel() as channel:
        outcome(channel, "/zeroword.v1.Catalog/CountPrimes", hostile, metadata=[("x-request-id", 'a"\\b')])
        outcome(channel, HEALTH + "Check")
    served.process.terminate()
    assert served.process.wait(PATIENCE) == 0
    start, call, *rest = served.lines()
    assert (start["event"], start["address"]) == ("start", served.address)
    assert [line["event"] for line in rest] == ["stopping", "stop"]
    assert (call["code"], call["request_id"], call["level"]) == ("INVALID_ARGUMENT", 'a"\\b', "info")
    assert "127.0.0.1" in call["peer"] and call["duration_ms"] >= 0 and call["time"].endswith("Z")
    assert "\x1b" not in served.log.read_text()


def test_an_unread_log_does_not_stop_the_service(zeroword):
    process, address = zeroword.serve()
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        for _ in range(100):
            assert outcome(channel, "/a/b", metadata=[("x-request-id", "x" * 900)])[0] == "UNIMPLEMENTED"
        os.read(process.stderr.fileno(), 1 << 20)
        process.terminate()
        assert "dropped_lines" in process.communicate(timeout=PATIENCE)[1]


@pytest.mark.parametrize("ending", ["finished", "second signal", "grace"])
def test_a_graceful_stop(serve, stubs, ending):
    served = serve("--grace", 0 if ending == "grace" else 600)
    with served.channel() as channel, open_calculation(stubs, channel) as (call, requests):
        health = channel.unary_stream(HEALTH + "Watch")(b"", timeout=PATIENCE)
        assert next(health) == SERVING
        served.process.terminate()
        assert next(health) == NOT_SERVING
        health.cancel()
        if ending == "finished":
            assert outcome(channel, PUBLISHED) == ("UNAVAILABLE", "the server is stopping")
            requests.put(None)
            assert list(call) == []
        else:
            if ending == "second signal":
                served.process.send_signal(signal.SIGINT)
            with pytest.raises(grpc.RpcError) as error:
                next(call)
            assert error.value.code().name == "UNAVAILABLE"
        assert served.process.wait(PATIENCE) == (130 if ending == "second signal" else 0)


def test_jobs_are_bounded_and_outlive_a_stop(zeroword, serve, stubs):
    served = serve("--max-jobs", 1, "--grace", 600)
    remote = ["--server", served.address]
    zeroword.run("search", *ENDLESS, "--detach", *remote)
    with served.channel() as channel:
        pb = stubs.search_pb2
        another = pb.SearchRequest(spec=pb.Spec(primes="3..7"))
        assert outcome(channel, "/zeroword.v1.Search/SubmitJob", another)[0] == "RESOURCE_EXHAUSTED"
        watch = pb.WatchJobRequest(job=1)
        assert outcome(channel, "/zeroword.v1.Search/WatchJob", watch, timeout=0.3)[0] == "DEADLINE_EXCEEDED"
        done = zeroword.job_beyond(0, *remote)["candidates_done"]
        events = stubs.search_pb2_grpc.SearchStub(channel).WatchJob(watch)
        next(events)
        served.process.terminate()
        with pytest.raises(grpc.RpcError) as error:
            list(events)
        assert error.value.code().name == "UNAVAILABLE"
    assert served.process.wait(PATIENCE) == 0
    job = zeroword.json("jobs", "show", 1)
    assert job["state"] == "interrupted" and job["candidates_done"] >= done
