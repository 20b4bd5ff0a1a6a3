"""A class at work, with the wall open. The students are simulated in this process, on the server's own cores."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator, Coroutine, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import uvloop

from benchmarks.figures import Figure
from benchmarks.serving import Server, serving
from benchmarks.students import Class, Screen, Student, Tally, watch_wall

HALL = 300
ARRIVAL_SECONDS = 0.02  # Between one student and the next.
SETTLE_SECONDS, MEASURED_SECONDS = 4, 20
# About the most that a page may train: one epoch takes nearly ten seconds.
LARGEST = {"hidden": [256] * 8, "samples": 300_000, "batch_size": 256, "dataset": "spiral"}


@dataclass(frozen=True)
class Outcome:
    """Rates are each second. Frames and epochs are the slowest student's, and kilobytes the heaviest's."""

    frames: float
    epochs: float
    kilobytes: float
    wait_ms: float  # The 95th percentile.
    server_cores: float
    own_cores: float


@asynccontextmanager
async def alongside(jobs: Iterable[Coroutine[Any, Any, None]]) -> AsyncIterator[None]:
    async with asyncio.TaskGroup() as group:
        tasks = []
        for job in jobs:
            tasks.append(group.create_task(job))
            await asyncio.sleep(ARRIVAL_SECONDS)
        yield
        for task in tasks:
            task.cancel()


@asynccontextmanager
async def lesson(room: Class, students: list[Student]) -> AsyncIterator[Screen]:
    screen = Screen()
    async with alongside([screen.refresh(), watch_wall(room, screen), *(s.attend(screen) for s in students)]):
        yield screen


async def observe(server: Server, students: list[Student]) -> Outcome:
    def clocks() -> tuple[float, float, float]:
        return time.monotonic(), sum(server.process.cpu_times()[:2]), time.process_time()

    await asyncio.sleep(SETTLE_SECONDS)
    for student in students:
        student.tally = Tally()
    before = clocks()
    await asyncio.sleep(MEASURED_SECONDS)
    seconds, server_seconds, own_seconds = (
        after - start for start, after in zip(before, clocks(), strict=True)
    )
    tallies = [student.tally for student in students]
    return Outcome(
        min(tally.frames for tally in tallies) / seconds,
        min(tally.epochs for tally in tallies) / seconds,
        max(tally.size for tally in tallies) / seconds / 1000,
        1000 * statistics.quantiles([wait for tally in tallies for wait in tally.waits], n=20)[-1],
        server_seconds / seconds,
        own_seconds / seconds,
    )


async def hall(server: Server) -> list[Figure]:
    room = Class.create(server.http, server.url)
    students = room.admit(server.http, HALL)
    async with lesson(room, students):
        seen, megabytes = await observe(server, students), server.megabytes
    epochs = f"{seen.epochs:.1f}"
    return [
        Figure(
            f"{HALL} students: epochs, slowest student",
            round(seen.epochs),
            "a second",
            at_least=60,
            note=epochs,
        ),
        Figure(f"{HALL} students: frames, slowest student", seen.frames, "a second", at_least=15),
        Figure(f"{HALL} students: traffic, heaviest student", seen.kilobytes, "KB/s", at_most=50),
        Figure(f"{HALL} students: change to first frame, 95th percentile", seen.wait_ms, "ms", at_most=100),
        Figure(f"{HALL} students: server's memory", megabytes, "MB", at_most=1000),
        Figure(f"{HALL} students: server's CPU", seen.server_cores, "cores"),
        Figure(f"{HALL} students: load generator's CPU", seen.own_cores, "cores"),
    ]


async def following(server: Server) -> list[Figure]:
    room = Class.create(server.http, server.url)
    students = room.admit(server.http, HALL)
    teacher = Student(room, room.teacher_token, {})
    for student in students:
        student.moves_controls = False
    async with lesson(room, [teacher, *students]):
        signed = {"authorization": f"Bearer {room.teacher_token}"}
        server.http.patch(
            f"/api/classes/{room.code}", json={"following": True}, headers=signed
        ).raise_for_status()
        seen = await observe(server, [teacher, *students])
    traffic = max(student.tally.size for student in students) / MEASURED_SECONDS / 1000
    cores = f"server at {seen.server_cores:.2f} cores"
    return [
        Figure(f"{HALL} following the teacher: frames, slowest student", seen.frames, "a second", note=cores),
        Figure(f"{HALL} following the teacher: traffic, heaviest student", traffic, "KB/s", at_most=50),
    ]


async def troublemakers(server: Server) -> list[Figure]:
    room = Class.create(server.http, server.url)
    greedy, *rest = room.admit(server.http, 36)
    stalled, students = rest[:5], rest[5:]
    greedy.spec, greedy.speed, greedy.restart_share = LARGEST, None, 0
    async with lesson(room, students) as screen:
        calm = await observe(server, students)
        async with alongside([greedy.attend(screen), *(student.stall() for student in stalled)]):
            troubled = await observe(server, students)
    loss = 100 * max(1 - troubled.frames / calm.frames, 1 - troubled.epochs / calm.epochs)
    cores = f"server at {calm.server_cores:.2f}, then {troubled.server_cores:.2f} cores"
    return [
        Figure("30 students: frames, slowest student", calm.frames, "a second", at_least=30),
        Figure("30 students: cost of the largest job and five stalled", loss, "%", at_most=10, note=cores),
    ]


def measure() -> Iterator[Figure]:
    for scene in (hall, following, troublemakers):
        with serving() as server:
            yield from uvloop.run(asyncio.wait_for(scene(server), 150))
