"""The teacher's wall: what it and saving everyone's work cost the server, and how smoothly Chromium draws it."""

import asyncio
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import uvloop
from playwright.async_api import async_playwright, expect

from benchmarks.classroom import HALL, SETTLE_SECONDS, alongside
from benchmarks.figures import Figure
from benchmarks.serving import Server, serving
from benchmarks.students import Class, Screen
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
SCROLLING = 1000  # Pixels a second: about forty tiles come into view in that time.
# Refreshes a second over eight seconds, while the page scrolls down and back up at `speed`.
FRAME_RATE = """async (speed) => {
    const [start, length] = [performance.now(), document.documentElement.scrollHeight - innerHeight];
    let frames = 0;
    for (; performance.now() - start < 8000; frames++) {
        const travelled = speed * (performance.now() - start) / 1000;
        scrollTo(0, length - Math.abs(travelled % (2 * length) - length));
        await new Promise(requestAnimationFrame);
    }
    return 1000 * frames / (performance.now() - start);
}"""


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
    for size in (30, HALL):
        services = Services(Settings(data_dir=folder))
        figures += await hall(services, size)
        await services.close()
    return figures


async def in_browser(server: Server) -> list[Figure]:
    """Chromium draws in software, on the cores that the server and the simulated students are using."""
    room, screen = Class.create(server.http, server.url), Screen()
    students = room.admit(server.http, HALL)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        page = await browser.new_page(viewport={"width": 1440, "height": 900})
        await page.goto(f"{server.url}/wall?class={room.code}#token={room.teacher_token}")
        async with alongside([screen.refresh(), *(student.attend(screen) for student in students)]):
            await expect(page.locator("#headcount")).to_contain_text(f"{HALL} of {HALL}", timeout=60_000)
            await asyncio.sleep(SETTLE_SECONDS)
            still, scrolling = [await page.evaluate(FRAME_RATE, speed) for speed in (0, SCROLLING)]
        await browser.close()
    return [
        Figure(f"{HALL} students: the wall's frames drawn, still", still, "a second", at_least=30),
        Figure(f"{HALL} students: the wall's frames drawn, scrolling", scrolling, "a second", at_least=30),
    ]


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from asyncio.run(halls(Path(folder)))
    with serving() as server:
        yield from uvloop.run(in_browser(server))
