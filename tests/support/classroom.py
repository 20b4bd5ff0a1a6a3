"""Teachers and students, as scripts."""

import json
import time

from websockets.sync.client import connect

from support.live import Client, unpack
from support.scripting import ok

TEACHER_KEY = "a-key-for-the-tests"
API_KEY = "a-key-for-scripts"
CLOSED = {"teacher_key": TEACHER_KEY, "api_keys": API_KEY}  # With a teacher key, nobody counts as local.


class Person:
    def __init__(self, server, token=None, **more):
        self.server, self.token = server, token
        self.headers = {"authorization": f"Bearer {token}"} if token else {}
        vars(self).update(more)

    def request(self, method, path, **options):
        reply = self.server.http.request(method, path, headers=self.headers, **options)
        self.server.http.cookies.clear()
        return reply

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def live(self, query=""):
        """The client puts /ws at the end, which is harmless after a query."""
        url = f"{self.server.url}/ws?{query}&end=" if query else self.server.url
        return Client(url, additional_headers=self.headers)


class Teacher(Person):
    def __init__(self, server, name="Week 1"):
        made = ok(Person(server, TEACHER_KEY).post("/api/classes", json={"name": name}), 201)
        super().__init__(server, made["teacher_token"], code=made["code"], api=f"/api/classes/{made['code']}")

    def enrol(self, name="Student 1"):
        joined = ok(Person(self.server).post(f"{self.api}/students", json={"name": name}), 201)
        return Person(self.server, joined["student_token"], id=joined["id"], name=joined["name"])

    def set(self, **fields):
        return ok(self.request("PATCH", self.api, json=fields))

    def send(self, **spec):
        return ok(self.post(f"{self.api}/setup", json={"spec": spec}))

    def challenge(self, **fields):
        return ok(self.post(f"{self.api}/challenge", json=fields), 201)

    def lectern(self):
        return self.live(f"class={self.code}")


class Wall:
    def __init__(self, person, code):
        address = f"{person.server.url.replace('http', 'ws', 1)}/ws/wall?class={code}"
        self.socket = connect(
            address, additional_headers=person.headers, proxy=None, max_size=None
        ).__enter__()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def until(self, wanted):
        deadline = time.monotonic() + 30
        while not wanted(frame := self.next()):
            assert time.monotonic() < deadline
        return frame

    def next(self):
        frame = unpack(self.socket.recv(30))
        self.send("ack", frame=frame["frame"])
        return frame

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()


def refusal(client, kind, **fields):
    """The error that a command meets."""
    return client.until("error", id=client.send(kind, **fields))


def told(client, **fields):
    """The class message with these values, which may have come already."""
    latest = client.latest.get("class", {})
    if latest and all(latest.get(name) == value for name, value in fields.items()):
        return latest
    return client.until("class", **fields)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
