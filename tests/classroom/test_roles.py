"""Every route and every socket command, tried with every role. One that is added later fails until it is listed."""

from functools import cached_property
from typing import get_args

import pytest
from fastapi.routing import iter_route_contexts
from starlette.routing import WebSocketRoute
from websockets.exceptions import ConnectionClosed

from descent_lab.app.live.commands import Command
from descent_lab.app.live.topics import questions
from descent_lab.app.server import create_app
from descent_lab.app.settings import Settings
from support.classroom import API_KEY, TEACHER_KEY, Person, Teacher, Wall, refusal, told
from support.scripting import marked_table, ok, post_run, upload

# Runs, uploads, sweeps and links in these tests all belong to `student`, and the class is `teacher`'s.
STUDENTS = {"student", "classmate", "other student"}
ADMITTED = {*STUDENTS, "teacher", "other teacher", "api key", "teacher key"}
PUBLIC = {*ADMITTED, "outsider", "wrong key"}
EVERYONE = {*PUBLIC, "removed student"}
TEACHER, OWNER, READERS = {"teacher"}, {"student"}, {"student", "teacher"}
SWEEP = {"spec": {"epochs": 1}, "vary": {"l2": [0]}, "seeds": 1}
NAME = {"json": {"name": "A name"}}

# Who is served, and what is sent. A function makes that from the cast.
DECISIONS = {
    "GET /static/{digest}/{name:path}": (EVERYONE, {"url": "/static/x/icon.svg"}),
    "GET /metrics": (set(), {}),
    "GET /plotly/{digest}.js": (EVERYONE, {"url": "/plotly/x.js"}),
    "GET /api/health": (EVERYONE, {}),
    **{
        f"GET /{page}": (PUBLIC, {})
        for page in ("", "class", "wall", "docs", "embed", "sweeps", "lessons", "glossary", "openapi.json")
    },
    "GET /api/me": (PUBLIC, {}),
    "GET /api/sweeps/presets": (PUBLIC, {}),
    "POST /api/session": (PUBLIC, {"json": {"token": API_KEY}}),
    "DELETE /api/session": (PUBLIC, {}),
    "POST /api/classes": ({"teacher key"}, NAME),
    "POST /api/classes/{code}/students": (PUBLIC, NAME),
    "GET /api/classes/{code}": (TEACHER, {}),
    "PATCH /api/classes/{code}": (TEACHER, NAME),
    "DELETE /api/classes/{code}": (TEACHER, {"spoils": True}),
    "POST /api/classes/{code}/teacher-token": (TEACHER, {"spoils": True}),
    "GET /api/classes/{code}/students": (TEACHER, {}),
    "PATCH /api/classes/{code}/students/{student_id}": (TEACHER, NAME),
    "DELETE /api/classes/{code}/students/{student_id}": (TEACHER, {"spoils": True}),
    "GET /api/classes/{code}/results.csv": (TEACHER, {}),
    "POST /api/classes/{code}/setup": (TEACHER, {"json": {}}),
    "POST /api/classes/{code}/lesson": (TEACHER, {"json": {"id": "line"}}),
    "POST /api/classes/{code}/challenge": (TEACHER, {"json": {}, "spoils": True}),
    "POST /api/classes/{code}/challenge/close": (TEACHER, {"challenge": True}),
    "GET /api/classes/{code}/lessons/{lesson_id}": (TEACHER, {"url": "/api/classes/{code}/lessons/line"}),
    "GET /api/lessons": (PUBLIC, {}),
    "GET /api/lessons/{lesson_id}/steps/{number}": (ADMITTED, {"url": "/api/lessons/line/steps/1"}),
    "POST /api/lessons/{lesson_id}/steps/{number}/answer": (
        ADMITTED,
        {"url": "/api/lessons/line/steps/1/answer", "json": {"choice": 0}},
    ),
    "DELETE /api/lessons/{lesson_id}/progress": (ADMITTED, {"url": "/api/lessons/line/progress"}),
    "GET /api/me/class": (STUDENTS, {}),
    "POST /api/me/entries": (STUDENTS, {"json": {"epochs": 1}, "challenge": True}),
    "POST /api/datasets": (ADMITTED, {"files": {"file": marked_table()}}),
    "GET /api/datasets": (ADMITTED, {}),
    "GET /api/datasets/{upload_id}": (READERS, {}),
    "POST /api/datasets/{upload_id}/reread": (OWNER, {"json": {}}),
    "DELETE /api/datasets/{upload_id}": (OWNER, {"spoils": True}),
    "POST /api/runs": (ADMITTED, {"json": {"epochs": 1}}),
    "GET /api/runs": (ADMITTED, {}),
    **{
        f"GET /api/runs/{{run_id}}{part}": (READERS, {})
        for part in ("", "/history.csv", "/data.csv", "/export", "/report", "/weights", "/grid")
    },
    "POST /api/runs/{run_id}/predict": (READERS, {"json": {"rows": [{"x1": 0, "x2": 0}]}}),
    "POST /api/runs/{run_id}/surface": (READERS, {"json": {}}),
    "POST /api/runs/{run_id}/test": (OWNER, {}),
    "POST /api/runs/{run_id}/cancel": (OWNER, {}),
    "DELETE /api/runs/{run_id}": (OWNER, {"spoils": True}),
    "POST /api/import/run": (ADMITTED, lambda cast: {"content": cast.run_file}),
    "POST /api/import/playground": (
        ADMITTED,
        {"json": {"url": "https://playground.tensorflow.org/#noise=5"}},
    ),
    "POST /api/snippets": (ADMITTED, {"json": {}}),
    "POST /api/sweeps": (ADMITTED, {"json": SWEEP}),
    **{f"GET /api/sweeps/{{sweep_id}}{part}": (READERS, {}) for part in ("", "/figure", "/runs.csv")},
    "POST /api/sweeps/{sweep_id}/cancel": (OWNER, {}),
    "POST /api/shares": (ADMITTED, {"json": {}}),
    "GET /api/shares": (ADMITTED, {}),
    "GET /api/shares/{share_id}": (ADMITTED, {}),
    "DELETE /api/shares/{share_id}": (OWNER, {"spoils": True}),
    "GET /api/sharing": (ADMITTED, {}),
    "GET /api/qr.svg": (ADMITTED, {"params": {"link": "http://localhost/"}}),
}
SOCKETS = {"/ws": ADMITTED, "/ws/wall": TEACHER}

# What is sent, and the states of the class in which a student is refused. Nobody else ever is.
HELD = {"paused", "following"}
COMMANDS = {
    "open": ({"spec": {"learning_rate": 0.5}, "epoch": 2}, {*HELD, "locked"}),
    "adjust": ({"change": {"learning_rate": 0.5}}, {*HELD, "locked"}),
    "play": ({}, HELD),
    "step": ({}, HELD),
    "pause": ({}, set()),
    "seek": ({"epoch": 0}, {"following"}),
    "view": ({"axes": ["x2", "x1"]}, {"following"}),
    "focus": ({"unit": None}, {"following"}),
    "speed": ({"epochs_per_second": 60}, set()),
    "visible": ({"visible": True}, set()),
    "ask": ({"topic": "reveal"}, {"following", "locked"}),
}
# Each is about the asker's own run on show, and reads no test row. A topic that does must honour the `test` lock.
TOPICS = {"surface", "curve", "race", "practice", "one-step", "line", "critical-rate", "converged", "export"}
TOPICS |= {"cross", "slots", "errors", "drivers"}
TOPICS |= {"lesson-goals"}  # It quotes a test score only if the asker has already revealed that very one.


class Cast:
    def __init__(self, server):
        self.teacher, self.other = Teacher(server), Teacher(server)
        self.student, removed = self.teacher.enrol(), self.teacher.enrol()
        self.code, self.student_id = self.teacher.code, self.student.id
        assert self.teacher.request("DELETE", f"{self.teacher.api}/students/{removed.id}").status_code == 204
        keys = {"outsider": None, "wrong key": "a-guess", "api key": API_KEY, "teacher key": TEACHER_KEY}
        self.people = {role: Person(server, key) for role, key in keys.items()}
        self.people |= {"teacher": self.teacher, "student": self.student, "classmate": self.teacher.enrol()}
        self.people |= {
            "other teacher": self.other,
            "other student": self.other.enrol(),
            "removed student": removed,
        }

    def __getitem__(self, name):
        return getattr(self, name)

    @cached_property
    def run_id(self):
        return post_run(self.student, epochs=3)["id"]

    @cached_property
    def run_file(self):
        return self.student.get(f"/api/runs/{self.run_id}/export").content

    @cached_property
    def upload_id(self):
        return upload(self.student)

    @cached_property
    def sweep_id(self):
        return ok(self.student.post("/api/sweeps", json=SWEEP))["id"]

    @cached_property
    def share_id(self):
        return ok(self.student.post("/api/shares", json={}))["id"]


@pytest.fixture(scope="module")
def cast(school):
    return Cast(school)


def test_everything_has_a_decision(cast):
    routes, sockets = set(), set()
    for context in iter_route_contexts(create_app(Settings()).routes):
        route = context.original_route
        if isinstance(route, WebSocketRoute):
            sockets.add(context.path or route.path)
        else:
            methods = context.methods - {"HEAD"}
            routes |= {f"{method} {context.path or route.path}" for method in methods}
    assert routes == set(DECISIONS)
    assert sockets == set(SOCKETS)
    assert {get_args(kind.model_fields["type"].annotation)[0] for kind in get_args(Command)} == set(COMMANDS)
    assert set(questions()) == {*TOPICS, "reveal"}
    assert set(cast.people) == EVERYONE


@pytest.mark.parametrize("route", DECISIONS)
def test_route(school, cast, route):
    allowed, options = DECISIONS[route]
    options = dict(options(cast) if callable(options) else options)
    spoils, challenge = options.pop("spoils", False), options.pop("challenge", False)
    cast = Cast(school) if spoils or challenge else cast
    for teacher in (cast.teacher, cast.other) if challenge else ():
        teacher.challenge()
    method, path = route.split()
    path = options.pop("url", path).format_map(cast)
    # Refusals first, while the thing exists.
    for role in sorted(cast.people, key=lambda role: role in allowed):
        reply = cast.people[role].request(method, path, **options)
        if role in allowed:
            assert reply.is_success, (role, reply.text)
        else:
            assert reply.status_code in (401, 403, 404), (role, reply.text)
            assert set(reply.json()) == {"field", "cause"}


@pytest.mark.parametrize("role", sorted(EVERYONE - ADMITTED))
def test_a_socket_is_closed_to_those_not_admitted(cast, role):
    with cast.people[role].live() as client, pytest.raises(ConnectionClosed) as closed:
        client.receive()
    assert closed.value.rcvd.code == 4401


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_the_wall(cast, role):
    with Wall(cast.people[role], cast.code) as wall:
        if role in SOCKETS["/ws/wall"]:
            assert wall.next()["class"]["code"] == cast.code
            return
        with pytest.raises(ConnectionClosed) as closed:
            wall.next()
        assert closed.value.rcvd.code == 4401


def is_obeyed(client, kind, fields):
    sent = client.send(kind, **fields)
    while True:
        message = client.receive()
        if message.get("id") == sent:
            return message["type"] == "answer" and message["result"] is not None
        if message["type"] == "frame" and message["done"] == sent:
            return True


@pytest.mark.parametrize("state", ["free", "paused", "following", "locked"])
def test_commands(school, state):
    cast = Cast(school)
    cast.teacher.set(
        **{"free": {}, "locked": {"locked": ["learning_rate", "test"]}}.get(state, {state: True})
    )
    for role in SOCKETS["/ws"]:
        with cast.people[role].live() as client:
            client.do("open")
            if bound := role in ("student", "classmate"):
                told(client)
            refused = {kind for kind, (fields, _) in COMMANDS.items() if not is_obeyed(client, kind, fields)}
        assert refused == {kind for kind, (_, when) in COMMANDS.items() if bound and state in when}, role


def test_a_student_cannot_reach_what_others_own(cast):
    classmate = cast.people["classmate"]
    for role in ("student", "teacher", "other teacher", "other student", "api key"):
        table, run = upload(cast.people[role]), post_run(cast.people[role], epochs=1)["id"]
        assert classmate.get(f"/api/datasets/{table}").status_code == 404
        assert classmate.get(f"/api/runs/{run}").status_code == 404
        for path, body in [("runs", {"dataset": table}), ("shares", {"spec": {"dataset": table}})]:
            assert classmate.post(f"/api/{path}", json=body).json()["field"] == "dataset"
        with classmate.live() as client:
            client.do("open")
            assert refusal(client, "open", spec={"dataset": table})["field"] == "dataset"
