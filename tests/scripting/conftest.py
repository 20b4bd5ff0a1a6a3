import pytest

from support.scripting import person


@pytest.fixture
def me(server):
    with person(server) as client:
        yield client


@pytest.fixture
def other(server):
    with person(server) as client:
        yield client
