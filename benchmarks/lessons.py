"""Checking every lesson, and what a learner and a teacher wait for, at the usual size and ten times it."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx

from benchmarks.figures import Figure, best_seconds, median_ms
from benchmarks.serving import COMMAND, serving
from descent_lab.app.lessons.library import BUILT_IN


def fetch(http: httpx.Client, path: str, token: str = "") -> None:
    http.get(path, headers={"authorization": f"Bearer {token}"} if token else {}).raise_for_status()


def class_of(http: httpx.Client, size: int) -> tuple[str, str]:
    """In which everyone has made all of one lesson's predictions."""
    made = http.post("/api/classes", json={"name": "Timing"}).json()
    for number in range(size):
        joined = http.post(f"/api/classes/{made['code']}/students", json={"name": f"Student {number}"}).json()
        for step in range(1, 6):
            headers = {"authorization": f"Bearer {joined['student_token']}"}
            path = f"/api/lessons/cures/steps/{step}/answer"
            http.post(path, json={"choice": number % 3}, headers=headers).raise_for_status()
    return made["code"], made["teacher_token"]


def measure() -> Iterator[Figure]:
    check = partial(subprocess.run, [COMMAND, "lessons", "check"], check=True, capture_output=True)
    yield Figure("descent-lab lessons check", best_seconds(check, 2), "s", at_most=30)
    for copies in (0, 9):
        with tempfile.TemporaryDirectory() as folder:
            for copy in range(copies):
                for path in BUILT_IN.glob("*.md"):
                    shutil.copy(path, Path(folder) / f"copy{copy}-{path.name}")
            with serving(lessons_dir=folder) as server:
                size, get = 11 * (1 + copies), partial(fetch, server.http)
                listing, step = partial(get, "/api/lessons"), partial(get, "/api/lessons/cures/steps/5")
                yield Figure(f"First list of {size} lessons", median_ms(listing, 1), "ms")
                yield Figure(f"List {size} lessons", median_ms(listing), "ms")
                yield Figure(f"First opening of a step, among {size} lessons", median_ms(step, 1), "ms")
                yield Figure(f"Open a step, among {size} lessons", median_ms(step), "ms", at_most=100)
                code, token = class_of(server.http, students := 30 * (1 + copies))
                tally = partial(get, f"/api/classes/{code}/lessons/cures", token)
                yield Figure(f"Progress of {students} students", median_ms(tally), "ms", at_most=100)
