"""What a class costs the server besides training: the wall's frames, and saving everyone's work."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure
from descent_lab.app.callers import Caller, in_class
from descent_lab.app.classroom.bench import Bench
from descent_lab.app.classroom.desk import Desk
from descent_lab.app.classroom.handouts import filled_in
from descent_lab.app.classroom.state import ClassState, Work
from descent_lab.app.classroom.wall import View, Wall
from descent_lab.app.live import commands
from descent_lab.app.live.connection import Connection
from descent_lab.app.services import Services
from descent_lab.app.settings import Settings

ON_SCREEN = 42  # Tiles, at 1440 by 900.
NO_SOCKET: Any = None


async def hall(services: Services, size: int) -> list[Figure]:
    store = services.rooms.store
    code, _ = store.create(ClassState(name="Hall", filled=filled_in(Work(), lambda _: None)))
    room = await services.rooms.find(code)
    assert room
    for token in [store.join(room.id, code, f"Student {number}", size)[1] for number in range(size)]:
        caller = await in_class(token, services)
        assert caller
        desk = Desk(room, Connection(NO_SOCKET, services, caller))
        desk.bench = room.benches[caller.owner] = Bench(room.students[caller.owner].id, "{}", "[]")
        desk.session.supervisor = desk
        desk.session.inbox.append(commands.Open(type="open", playing=True))
        room.desks.add(desk)
        services.crowd.set_training(caller.owner, True)
    pace = services.crowd.pace
    wall = Wall(NO_SOCKET, room, Caller("teacher"))
    wall.view = View(type="view", students=[student.id for student in room.students.values()][:ON_SCREEN])
    turns, frames, saves = [], [], []
    for _ in range(15):
        await asyncio.sleep(1 / pace.frames_per_second)  # Runs follow the clock, and draw only what is new.
        start = time.perf_counter()
        for desk in room.desks:
            desk.session.turn(pace, True)
        trained = time.perf_counter()
        frame = await wall.next_frame()
        drawn = time.perf_counter()
        await services.rooms.save()
        turns.append(trained - start)
        frames.append(drawn - trained)
        saves.append(time.perf_counter() - drawn)
    share = (2 * min(frames) + min(saves)) / (pace.frames_per_second * min(turns))
    return [
        Figure(
            f"{size} students: one frame of the wall",
            1000 * min(frames),
            "ms",
            note=f"{len(frame) // 1000} KB",
        ),
        Figure(f"{size} students: saving everyone's work", 1000 * min(saves), "ms"),
        Figure(f"{size} students: wall and saving, against their own frames", 100 * share, "%"),
    ]


async def halls(folder: Path) -> list[Figure]:
    figures = []
    for size in (30, 300):
        services = Services(Settings(data_dir=folder))
        figures += await hall(services, size)
        await services.close()
    return figures


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from asyncio.run(halls(Path(folder)))
