import pytest

from benchmarks.serving import Server
from support.classroom import CLOSED, Teacher


@pytest.fixture(scope="session")
def school(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("school"), **CLOSED) as server:
        yield server


@pytest.fixture
def teacher(school):
    return Teacher(school)


@pytest.fixture
def student(teacher):
    return teacher.enrol()
