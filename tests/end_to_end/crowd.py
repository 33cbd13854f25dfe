"""Many clients of one service at once, each on a connection of its own."""

import threading

import grpc


class Crowd:
    """Until it is left, half of its clients query the catalogue and half watch `job`, over and over."""

    def __init__(self, stubs, address, job, clients=100, pause=0.5):
        self.stubs, self.address, self.job, self.pause = stubs, address, job, pause
        self.errors = []
        self.rounds = [0] * clients
        self.leaving = threading.Event()
        self.threads = [threading.Thread(target=self.client, args=(i,)) for i in range(clients)]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.leaving.set()
        for thread in self.threads:
            thread.join()

    def client(self, i):
        with grpc.insecure_channel(self.address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            while not self.leaving.is_set():
                try:
                    (self.watch if i % 2 else self.query)(channel)
                except (grpc.RpcError, AssertionError, StopIteration) as error:
                    self.errors.append(repr(error))
                self.rounds[i] += 1
                self.leaving.wait(self.pause)

    def watch(self, channel):
        request = self.stubs.search_pb2.WatchJobRequest(job=self.job)
        events = self.stubs.search_pb2_grpc.SearchStub(channel).WatchJob(request)
        for _ in range(4):
            assert next(events).progress.id == self.job
        events.cancel()

    def query(self, channel):
        catalog, messages = self.stubs.catalog_pb2_grpc.CatalogStub(channel), self.stubs.catalog_pb2
        query = messages.PrimeQuery(zero_words=1, sort="cost", limit=20)
        assert len(catalog.ListPrimes(messages.ListPrimesRequest(query=query)).primes) == 20
        assert sum(len(batch.primes) for batch in catalog.StreamPrimes(query)) == 20
