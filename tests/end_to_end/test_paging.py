"""Pages of every List method (AIP-158), and every order of primes against Python's sort."""

import grpc
import pytest
import synthetic
from harness import fresh_zeroword

ROWS = 1300
FIELDS = """p bits expression x spare_bits m factors m_bits zero_words smoothness cost proof sign name scheme
            source word ns cycles""".split()


@pytest.fixture(scope="module")
def channel(stubs):
    with fresh_zeroword() as zeroword:
        synthetic.fill(zeroword, ROWS)
        zeroword.sql("""
            set search_path = zeroword_data;
            insert into machines values (default, 'synthetic', '', '', '');
            insert into measurements (id, machine_id, p, expression, op, target, algorithm, ns, ns_low,
                ns_high, baseline_ns, radix, multiplications, code_hash) overriding system value
              select row_number() over (), 1, p, '', 'reduce', '', '', bits % 7 + 0.1,
                     0, 0, 0, 64, 0, ''
              from primes where x = 384;
            insert into estimates (id, p, expression, op, target, algorithm, radix, multiplications, core,
                cycles, instructions, tools, code_hash) overriding system value
              select row_number() over (), p, '', 'reduce', '', '', 32, 0,
                     'cortex-a9', bits % 5 + 0.1, 9, '', ''
              from primes where x = 384""")
        for word in (8, 9):
            zeroword.run("search", "--primes", "3..7", "--word", word, "--m-bits", "30..50", "--hits")
        with grpc.insecure_channel(zeroword.serve()[1]) as opened:
            yield opened


def pages(method, request, field):
    rows = []
    while True:
        page = method(request)
        assert len(getattr(page, field)) <= (request.page_size or 1000)
        rows += getattr(page, field)
        if not page.next_page_token:
            return rows
        request.page_token = page.next_page_token


def in_order(primes, field, descending):
    def key(prime):
        value = getattr(prime, field)
        if field in ("p", "m", "smoothness", "cost"):
            value = int(value or "0", 16)
        return len(value) if field == "zero_words" else value, int(prime.p, 16)

    ordered = sorted(primes, key=key, reverse=descending)
    return sorted(
        ordered,
        key=lambda prime: field in ("smoothness", "cost", "ns", "cycles") and not getattr(prime, field),
    )


@pytest.mark.parametrize("field", FIELDS)
def test_every_order(stubs, channel, field):
    catalog, pb = stubs.catalog_pb2_grpc.CatalogStub(channel), stubs.catalog_pb2
    filters = [{"bits": {"low": 700, "high": 780}}, {"job": 1, "word": 16, "x": [{"low": 352, "high": 384}]}]
    for sort in (field, "-" + field):
        for query in (pb.PrimeQuery(sort=sort, **conditions) for conditions in filters):
            primes = pages(catalog.ListPrimes, pb.ListPrimesRequest(query=query, page_size=61), "primes")
            assert len({prime.p for prime in primes}) == len(primes) == catalog.CountPrimes(query).count > 61
            assert primes == in_order(primes, field, sort != field)


def test_more_exports_than_connections(stubs, channel):
    catalog, query = stubs.catalog_pb2_grpc.CatalogStub(channel), stubs.catalog_pb2.PrimeQuery(sort="-cost")
    for stream in [catalog.StreamPrimes(query) for _ in range(8)]:
        primes = [prime for batch in stream for prime in batch.primes]
        assert len({prime.p for prime in primes}) == ROWS and primes == in_order(primes, "cost", True)


def test_tokens_and_sizes(stubs, channel):
    catalog, search = stubs.catalog_pb2_grpc.CatalogStub(channel), stubs.search_pb2_grpc.SearchStub(channel)
    primes, hits = stubs.catalog_pb2.ListPrimesRequest, stubs.search_pb2.ListHitsRequest
    listings = [
        (catalog.ListPrimes, primes, {"query": {"limit": 5}}, "primes"),
        (catalog.ListPrimes, primes, {"query": {"limit": 5, "job": 1}}, "primes"),
        (catalog.ListPublished, stubs.catalog_pb2.ListPublishedRequest, {}, "primes"),
        (search.ListJobs, stubs.search_pb2.ListJobsRequest, {}, "jobs"),
        (search.ListHits, hits, {"job": 2}, "hits"),
        (search.ListHits, hits, {"job": 3}, "hits"),
    ]
    tokens = [
        method(request(**fields, page_size=1)).next_page_token for method, request, fields, _ in listings
    ]
    for (method, request, fields, rows), token in zip(listings, tokens, strict=True):
        whole = pages(method, request(**fields), rows)
        assert pages(method, request(**fields, page_size=2, page_token=token), rows) == whole[1:] != []
        for bad in ["1", "nonsense", " ", token[:-2], *(other for other in tokens if other != token)]:
            with pytest.raises(grpc.RpcError, match="INVALID_ARGUMENT(?s:.*)page_token"):
                method(request(**fields, page_token=bad))
        with pytest.raises(grpc.RpcError, match="INVALID_ARGUMENT(?s:.*)page_size"):
            method(request(**fields, page_size=-1))
    assert len(catalog.ListPrimes(primes(page_size=2**31 - 1)).primes) == 1000
