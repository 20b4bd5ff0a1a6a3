"""How soon a class is training again after kill -9: on one server, and when one of two replicas dies."""

import asyncio
import time
from collections.abc import Callable, Iterator

import httpx
import uvloop

from benchmarks.classroom import HALL, lesson
from benchmarks.deployment import INITDB, NGINX, nginx, postgresql
from benchmarks.figures import Figure
from benchmarks.serving import serving
from benchmarks.students import Class
from descent_lab.app.classroom.bench import BOOKMARK_SECONDS

KEY = "a-key-for-the-benchmark"
EPOCHS = 18_000  # Five minutes of training.


async def recover(
    name: str, url: str, crash: Callable[[], None], restart: Callable[[], None]
) -> list[Figure]:
    """Timed from the moment that `restart` is called, until every student has had a frame past where they were."""
    with httpx.Client(base_url=url, headers={"authorization": f"Bearer {KEY}"}, trust_env=False) as http:
        room = Class.create(http, url)
        students = room.admit(http, HALL)
    for student in students:
        student.epoch, student.restart_share = EPOCHS, 0
    async with lesson(room, students), asyncio.timeout(300):
        # The first time, every run is replayed in full.
        while not all(student.back_at for student in students):
            await asyncio.sleep(1)
        await asyncio.sleep(BOOKMARK_SECONDS + 5)
        await asyncio.to_thread(crash)
        start = time.monotonic()
        restarting = asyncio.create_task(asyncio.to_thread(restart))
        while not all(student.back_at > start for student in students) and time.monotonic() < start + 60:
            await asyncio.sleep(0.1)
        seconds = time.monotonic() - start
        await restarting
    return [Figure(f"{HALL} students all back, {name}", seconds, "s", at_most=10)]


def measure() -> Iterator[Figure]:
    with serving(teacher_key=KEY, log_level="warning") as server:
        yield from uvloop.run(
            recover("from restarting a killed server", server.url, server.kill, server.start)
        )
    if not (INITDB and NGINX):
        raise SystemExit("The rest of this benchmark needs PostgreSQL and nginx.")
    with postgresql() as database:
        settings = {"teacher_key": KEY, "database_url": database, "log_level": "warning"}
        with serving(**settings) as one, serving(**settings) as other, nginx((one.port, other.port)) as url:

            def kill_the_busier() -> None:
                max(one, other, key=lambda replica: len(replica.process.net_connections())).kill()

            yield from uvloop.run(recover("from their replica's death", url, kill_the_busier, lambda: None))
