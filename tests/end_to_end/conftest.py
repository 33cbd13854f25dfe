import pytest
from harness import DENSE, fresh_zeroword


@pytest.fixture
def zeroword():
    """An empty data directory."""
    with fresh_zeroword() as fresh:
        yield fresh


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
