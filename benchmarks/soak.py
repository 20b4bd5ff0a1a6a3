"""Twenty minutes of students coming and going. Run it by name: `python -m benchmarks soak`."""

import asyncio
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import suppress

import uvloop

from benchmarks.classroom import alongside, lesson
from benchmarks.figures import Figure
from benchmarks.serving import Server, serving
from benchmarks.students import Class, Screen, Student

ON_REQUEST = True
MINUTES, STUDENTS = 20, 120  # About half are there at any moment.
DATASETS = ("xor", "circle", "spiral", "rings", "wave", "penguins")


async def come_and_go(student: Student, screen: Screen) -> None:
    """Each visit is on new data, so that the server's caches fill."""
    chance = random.Random(student.spec["seed"])
    while True:
        await asyncio.sleep(chance.uniform(5, 55))
        student.spec = {"dataset": chance.choice(DATASETS), "seed": chance.randrange(10**6)}
        student.epoch, student.changes = 0, []
        with suppress(TimeoutError):
            await asyncio.wait_for(student.attend(screen), chance.uniform(5, 55))


async def soak(server: Server) -> list[Figure]:
    room = Class.create(server.http, server.url)
    students = room.admit(server.http, STUDENTS)
    sizes, end = [], time.monotonic() + 60 * MINUTES
    async with lesson(room, []) as screen, alongside(come_and_go(student, screen) for student in students):
        while time.monotonic() < end:
            await asyncio.sleep(5)
            sizes.append(server.megabytes)
    quarter = len(sizes) // 4
    means = [statistics.mean(sizes[part * quarter : (part + 1) * quarter]) for part in range(4)]
    frames = sum(student.tally.frames for student in students)
    note = f"by quarter: {', '.join(f'{size:.0f}' for size in means)} MB; {frames:,} frames"
    return [
        Figure(
            "Soak: memory gained from the third quarter to the last",
            means[3] - means[2],
            "MB",
            at_most=5,
            note=note,
        )
    ]


def measure() -> Iterator[Figure]:
    with serving() as server:
        yield from uvloop.run(soak(server))
