"""Logs, metrics, stopping, and sharing one server fairly."""

import json
import time
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from benchmarks.serving import Server
from descent_lab.app.live.crowd import FEWEST_FRAMES, FULL, MAX_PAGES, Crowd
from support.classroom import API_KEY, CLOSED, TEACHER_KEY, Person, Teacher, eventually
from support.scripting import ok

METRICS_KEY = "a-key-for-metrics"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("small"), **CLOSED, metrics_key=METRICS_KEY, capacity=2) as server:
        yield server


def closing(client):
    with pytest.raises(ConnectionClosed) as closed:
        client.until("nothing")
    return closed.value.rcvd.code, closed.value.rcvd.reason


def test_logs_are_json_and_hold_no_key_code_name_or_id(small):
    teacher = Teacher(small)
    student = teacher.enrol("Unmistakable")
    run = ok(student.post("/api/runs", json={"epochs": 1}), 201)
    student.get(f"/api/runs/{run['id']}?token={student.token}")
    eventually(lambda: "/api/runs/{run_id}" in small.log.read_text())
    log = small.log.read_text()
    last = json.loads(log.splitlines()[-1])
    assert (
        last.items()
        >= {"method": "GET", "route": "/api/runs/{run_id}", "status": 200, "role": "student"}.items()
    )
    for secret in (TEACHER_KEY, teacher.token, teacher.code, student.token, student.name, run["id"]):
        assert secret not in log


def test_metrics_are_for_the_operator(small, http):
    assert "descent_lab_frames_total" in Person(small, METRICS_KEY).get("/metrics").text
    assert {Person(small, key).get("/metrics").status_code for key in (None, API_KEY, TEACHER_KEY)} == {401}
    assert Person(small, METRICS_KEY).post("/api/runs").status_code == 401
    assert http.get("/metrics").status_code == 200
    assert http.get("/metrics", headers={"x-forwarded-for": "192.0.2.1"}).status_code == 401


def test_past_capacity_newcomers_wait_and_those_inside_carry_on(small):
    teacher = Teacher(small)
    first, second, late = (teacher.enrol(f"Student {number}") for number in range(3))
    with first.live() as one, second.live() as two:
        for page in (one, two):
            page.do("open")
        refused = late.get("/")
        assert (refused.status_code, "This server is full" in refused.text) == (503, True)
        with late.live() as page:
            assert closing(page) == (4503, "full")
        assert (first.get("/").status_code, one.do("step")["epoch"]) == (200, 1)
        with teacher.lectern() as lectern:
            assert lectern.do("open")["epoch"] == 0
    eventually(lambda: late.get("/").status_code == 200)


def test_one_person_cannot_open_pages_without_end(small):
    script = Person(small, API_KEY)
    with ExitStack() as stack:
        for _ in range(MAX_PAGES):
            stack.enter_context(script.live()).do("open")
        assert closing(stack.enter_context(script.live())) == (4503, "pages")


def test_many_tabs_count_as_one_person_and_overload_costs_frames():
    crowd = Crowd(400)
    for _ in range(10):
        crowd.set_training("one", True)
    assert crowd.pace == FULL
    for number in range(29):
        crowd.set_training(str(number), True)
    usual, now = crowd.pace.frames_per_second, time.monotonic()
    for second in range(60):
        crowd.note_beat(now + second - 0.1, now + second)
    assert crowd.pace.frames_per_second == FEWEST_FRAMES < usual
    for second in range(60, 160):
        crowd.note_beat(now + second, now + second)
    assert crowd.pace.frames_per_second == usual


def test_sigterm_ends_a_busy_server_cleanly_and_keeps_the_work(tmp_path):
    with Server(tmp_path, **CLOSED) as server:
        teacher = Teacher(server)
        student, greedy = teacher.enrol(), teacher.enrol("Student 2")
        with student.live() as page, greedy.live() as heavy:
            heavy.send(
                "open", spec={"hidden": [256] * 8, "samples": 300_000, "batch_size": 256}, playing=True
            )
            page.do("open", spec={"dataset": "moons"}, epoch=7)
            page.send("play")  # And it stops reading.
            server.process.terminate()
            assert server.process.wait(5) == 0
        server.start()
        with student.live() as page:
            assert page.do("open")["epoch"] >= 7
