"""A retried call gets its first answer, and does not act again."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import grpc
import pytest
from harness import fresh_zeroword


@pytest.fixture(scope="module")
def lab(stubs):
    """Two servers of one database: neither can know of the other's requests from its memory."""
    with fresh_zeroword() as zeroword:
        channels = [grpc.insecure_channel(zeroword.serve()[1]) for _ in range(2)]
        yield SimpleNamespace(
            zeroword=zeroword,
            search=[stubs.search_pb2_grpc.SearchStub(channel) for channel in channels],
            catalog=[stubs.catalog_pb2_grpc.CatalogStub(channel) for channel in channels],
        )
        for channel in channels:
            channel.close()


def refused(text):
    return pytest.raises(grpc.RpcError, match=f"INVALID_ARGUMENT(?s:.*){text}")


def test_jobs(stubs, lab):
    pb, (one, other) = stubs.search_pb2, lab.search
    slowly = {"device": "cpu", "threads": 1}
    submit = pb.SearchRequest(spec={"primes": "3..31"}, execution=slowly, request_id="submit")
    cancel = pb.CancelJobRequest(job=1, request_id="cancel")
    resume = pb.ResumeJobRequest(job=1, execution=slowly, request_id="resume")

    def state():
        return one.GetJob(pb.GetJobRequest(job=1)).state

    # A failure uses no id up.
    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        one.CancelJob(cancel)
    submitted, *twins = ThreadPoolExecutor().map(one.SubmitJob, [submit] * 4)
    assert submitted.origin == pb.Submission.STARTED and twins == [submitted] * 3
    cancelled = one.CancelJob(cancel)
    assert other.SubmitJob(submit) == submitted and state() == pb.Job.CANCELLED
    resumed = one.ResumeJob(resume)
    assert other.CancelJob(cancel) == cancelled and state() == pb.Job.RUNNING
    one.CancelJob(pb.CancelJobRequest(job=1))
    assert other.ResumeJob(resume) == resumed and state() == pb.Job.CANCELLED

    submit.spec.primes = "3..37"
    with refused("another request"):
        one.SubmitJob(submit)
    with refused("another request"):
        one.ResumeJob(pb.ResumeJobRequest(job=1, request_id="cancel"))
    for bad in ("x" * 37, "a\0b", "é"):
        with refused("36 printable"):
            one.CancelJob(pb.CancelJobRequest(job=1, request_id=bad))

    lab.zeroword.sql("update zeroword_data.requests set expires_at = now()")
    assert one.CancelJob(pb.CancelJobRequest(job=1, request_id="submit")).state == pb.Job.CANCELLED
    assert lab.zeroword.sql("select id from zeroword_data.requests") == ["submit"]


def test_import(stubs, lab):
    def send(catalog, request_id, *pieces):
        request = stubs.catalog_pb2.ImportRequest
        requests = [*(request(data=piece, request_id=request_id) for piece in pieces), request(last=True)]
        done = list(catalog.ImportPrimes(iter(requests)))[-1]
        return done.rows, done.added

    one, other = lab.catalog
    file = b"2^127-1\n2^61-1\n"
    assert list(ThreadPoolExecutor().map(lambda to: send(to, "import", file), lab.catalog)) == [(2, 2)] * 2
    assert send(other, "import", file[:3], file[3:]) == (2, 2)
    assert send(one, "again", file) == (2, 0)
    with refused("another request"):
        send(one, "import", b"2^89-1\n")
    assert lab.zeroword.sql("select count(*) from primes") == ["2"]


def test_the_commands_send_ids(catalogue, server):
    def count():
        return int(catalogue.sql("select count(*) from zeroword_data.requests")[0])

    before = count()
    for verb in ("resume", "cancel"):
        catalogue.run("jobs", verb, 1, "--server", server)
    assert count() == before + 2
