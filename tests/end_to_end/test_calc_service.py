"""Arithmetic.Calculate as a client in another language sees it."""

import itertools
import os
import queue
from pathlib import Path

import grpc
import pytest
from harness import PATIENCE, eventually, fresh_zeroword

P = 2**127 - 1


def packed(*numbers):
    return b"".join(n.to_bytes(16, "little") for n in numbers)


class Service:
    def __init__(self, process, channel, stubs):
        self.process, self.messages = process, stubs.arithmetic_pb2
        self.stub = stubs.arithmetic_pb2_grpc.ArithmeticStub(channel)

    def call(self, op, batches, **setup):
        request = self.messages.CalculateRequest
        first = request(setup={"prime": str(P), "op": op, **setup})
        rest = (request(batch={"operands": operands}) for operands in batches)
        return self.stub.Calculate(itertools.chain([first], rest), timeout=PATIENCE)

    def status(self, name):
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(name + ":")[1].split()[0])

    def busy_threads(self):
        stats = []
        for path in Path(f"/proc/{self.process.pid}/task").glob("*/stat"):
            try:
                stats.append(path.read_text())
            except OSError:  # the thread has ended
                continue
        return sum(") R " in stat for stat in stats)


@pytest.fixture(scope="module")
def service(stubs):
    with fresh_zeroword() as zeroword:
        process, address = zeroword.serve()
        with grpc.insecure_channel(address) as channel:
            yield Service(process, channel, stubs)


def test_the_first_bad_operand_follows_the_results_before_it(service):
    good = [packed(*range(2000)), b"", packed(*range(6000))]
    call = service.call("add", [*good, packed(1, 2, 3, P, P, P), packed(P, P)])
    assert next(call).ready.number_bytes == 16
    for rows in (1000, 0, 3000):
        assert next(call).results.values == packed(*range(1, 4 * rows, 4))
    assert next(call).results.values == packed(3)
    with pytest.raises(grpc.RpcError):
        next(call)
    assert call.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert "number 1 of row 4001" in call.details()
    metadata = dict(call.trailing_metadata())
    assert (metadata["zeroword-bad-row"], metadata["zeroword-bad-number"]) == ("4001", "1")


def test_a_caller_may_write_and_read_in_turn(service):
    batches = queue.SimpleQueue()
    call = service.call("inv", iter(batches.get, None), threads=2**32 - 1)
    assert next(call).ready.threads == len(os.sched_getaffinity(0))
    for n in (2, 3):
        batches.put(packed(n, 0))
        assert next(call).results.values == packed(pow(n, -1, P), 0)
    batches.put(None)
    assert list(call) == []


def test_streams_take_turns_and_stop_when_cancelled(service):
    endless = itertools.repeat(packed(3, P - 2) * 4096)
    calls = [service.call("pow", endless) for _ in range(6)]
    for call in calls:
        assert next(call).ready.threads > 0
    for call in calls:
        assert next(call).results.values == packed(pow(3, -1, P)) * 4096
    during = service.status("Threads")
    for call in calls:
        call.cancel()
    # Each stream had a thread that writes.
    eventually(lambda: service.status("Threads") <= during - len(calls) and service.busy_threads() == 0)


def test_cuda_computes_or_says_why_not(service):
    try:
        ready, answer = service.call("mul", [packed(3, 5)], target="cuda")
    except grpc.RpcError as error:
        assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert "target cuda is not available: " in error.details()
    else:
        assert ready.ready.target == "cuda"
        assert (answer.results.values, answer.results.accelerated_rows) == (packed(15), 1)
