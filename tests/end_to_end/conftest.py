import pytest
from harness import DENSE, fresh_zeroword, generate_stubs


@pytest.fixture
def zeroword():
    """An empty data directory."""
    with fresh_zeroword() as fresh:
        yield fresh


@pytest.fixture(scope="module")
def command():
    """A data directory that the tests of one file share."""
    with fresh_zeroword() as zeroword:
        yield zeroword


@pytest.fixture(scope="session")
def catalogue():
    """A catalogue whose job 1 is DENSE. Tests may add measurements to it, and no searches."""
    with fresh_zeroword() as fresh:
        fresh.run("search", *DENSE)
        yield fresh


@pytest.fixture(scope="session")
def server(catalogue):
    """The address of a service on that catalogue."""
    return catalogue.serve()[1]


@pytest.fixture(scope="session")
def stubs(tmp_path_factory):
    """The generated modules, as in stubs.search_pb2 and stubs.search_pb2_grpc; they lie in stubs.folder."""
    return generate_stubs(tmp_path_factory.mktemp("stubs"))
