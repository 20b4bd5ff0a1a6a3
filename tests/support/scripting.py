"""Shorthand for tests of the scripting side."""

import csv
import io
import secrets
import time

import httpx
import numpy as np

ENDLESS = {"hidden": [64, 64], "samples": 1000, "epochs": 200_000}


def person(server):
    """A client with an owner of its own."""
    headers = {"authorization": f"Bearer {secrets.token_hex(8)}"}
    return httpx.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False, verify=False)


def ok(reply, status=None):
    assert reply.status_code == status if status else reply.is_success, reply.text
    return reply.json()


def post_run(http, **fields):
    return ok(http.post("/api/runs", json=fields), 201)


def start_run(http, **fields):
    return ok(http.post("/api/runs?wait=false", json=fields), 202)


def poll(http, path, until=lambda state: state["status"] != "running"):
    deadline = time.monotonic() + 60
    while not until(state := ok(http.get(path))):
        assert time.monotonic() < deadline, state["status"]
        time.sleep(0.01)
    return state


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def marked_table(rows=60):
    """CSV in which every row can be traced, by its size and by its own tag."""
    chance = np.random.default_rng(0)
    lines = ["size,kind,tag,price"]
    for row in range(rows):
        size, kind = 1000.25 + 7 * row, ["=cmd", "<b>flat</b>", "café"][row % 3]
        lines.append(f"{size},{kind},tag{row:03}x,{2 * size + 90 * (row % 3) + chance.normal():.3f}")
    return "\n".join(lines).encode()


def upload(http, raw=None, name="homes.csv"):
    return ok(http.post("/api/datasets", files={"file": (name, raw or marked_table())}), 201)["id"]
