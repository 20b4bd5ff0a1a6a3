import pytest
from hypothesis import settings

from benchmarks.serving import Server
from support.live import Client
from support.scripting import person

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by many tests. One that needs a restart or other settings starts its own."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def http(server):
    return server.http


@pytest.fixture
def live(server):
    with Client(server.url) as client:
        yield client


@pytest.fixture
def me(server):
    with person(server) as client:
        yield client


@pytest.fixture
def other(server):
    with person(server) as client:
        yield client
