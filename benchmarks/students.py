"""Simulated students and a simulated wall. They speak docs/protocol.md, and acknowledge frames as a browser does."""

import asyncio
import json
import random
import struct
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

REFRESH_SECONDS = 1 / 60
CHANGE_EVERY_SECONDS = 10  # On average, each student moves a control this often.
RETRY_SECONDS = 1  # The page's longest wait between attempts to reconnect.
TILES_IN_VIEW = 60


@dataclass(frozen=True)
class Class:
    url: str
    code: str
    teacher_token: str

    @classmethod
    def create(cls, http: httpx.Client, url: str) -> "Class":
        made = http.post("/api/classes", json={"name": "Load"}).raise_for_status().json()
        return cls(url, made["code"], made["teacher_token"])

    def admit(self, http: httpx.Client, count: int) -> list["Student"]:
        students = []
        for number in range(count):
            joined = http.post(f"/api/classes/{self.code}/students", json={"name": f"Student {number}"})
            students.append(
                Student(self, joined.raise_for_status().json()["student_token"], {"seed": number})
            )
        return students

    def socket(self, path: str, token: str, **options: Any) -> connect:
        address = f"{self.url.replace('http', 'ws', 1)}/{path}?class={self.code}"
        headers = {"authorization": f"Bearer {token}"}
        return connect(
            address, additional_headers=headers, max_size=None, proxy=None, open_timeout=30, **options
        )


def header_of(frame: bytes) -> Any:
    return json.loads(frame[4 : 4 + struct.unpack_from("<I", frame)[0]])


@dataclass
class Tally:
    frames: int = 0
    epochs: int = 0
    size: int = 0
    waits: list[float] = field(default_factory=list)  # From each change to the first frame that shows it.


class Screen:
    """Draws sixty times a second: each socket's newest frame is acknowledged then, and not as it arrives."""

    def __init__(self) -> None:
        self.undrawn: dict[ClientConnection, int] = {}

    async def refresh(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            drawn, self.undrawn = self.undrawn, {}
            for socket, frame in drawn.items():
                with suppress(WebSocketException):
                    await socket.send(f'{{"type":"ack","frame":{frame}}}')


class Student:
    def __init__(self, room: Class, token: str, spec: dict[str, Any]) -> None:
        self.room, self.token, self.spec = room, token, spec
        self.speed: int | None = 60
        self.moves_controls = True
        self.restart_share = 0.3  # Of those moves.
        self.tally = Tally()
        self.epoch = 0
        self.changes: list[Any] = []
        self.back_at = 0.0  # When the latest connection first trained past where the one before had got.
        self._chance = random.Random(token)
        self._sent: dict[int, float] = {}

    async def attend(self, screen: Screen) -> None:
        """Train until cancelled, and come back after any break."""
        while True:
            with suppress(OSError, WebSocketException):
                async with self.room.socket("ws", self.token) as socket:
                    await self._open(socket)
                    await self._watch(socket, screen)
            await asyncio.sleep(RETRY_SECONDS * (0.5 + self._chance.random()))

    async def stall(self) -> None:
        """Start training, and never read."""
        async with self.room.socket(
            "ws", self.token, max_queue=1, ping_interval=None, close_timeout=0
        ) as socket:
            await self._open(socket)
            await socket.wait_closed()

    async def _open(self, socket: ClientConnection) -> None:
        self._sent.clear()
        run = {"spec": self.spec, "changes": self.changes, "epoch": self.epoch}
        await socket.send(json.dumps({"type": "speed", "epochs_per_second": self.speed}))
        await socket.send(json.dumps({"type": "open", "playing": True, **run}))

    async def _watch(self, socket: ClientConnection, screen: Screen) -> None:
        next_change, number = time.monotonic() + CHANGE_EVERY_SECONDS * self._chance.random(), 0
        left_at: int | None = self.epoch
        async for message in socket:
            now = time.monotonic()
            self.tally.size += len(message)
            if isinstance(message, str):
                if message.startswith('{"type":"error"'):
                    raise RuntimeError(message)
                if message.startswith('{"type":"changes"'):
                    self.changes = json.loads(message)["changes"]
                continue
            frame = header_of(message)
            if frame.get("ack", True):
                screen.undrawn[socket] = frame["frame"]
            self.tally.frames += 1
            self.tally.epochs += frame["epoch"] - (self.epoch if frame["epoch"] >= self.epoch else 0)
            self.epoch = frame.get("goal", frame["epoch"])
            if left_at is not None and frame["epoch"] > left_at:
                self.back_at, left_at = now, None
            if (sent := self._sent.pop(frame["done"], None)) is not None:
                self.tally.waits.append(now - sent)
            if now > next_change and left_at is None and self.moves_controls:
                next_change, number = now + CHANGE_EVERY_SECONDS * (0.5 + self._chance.random()), number + 1
                self._sent[number] = now
                await socket.send(json.dumps({"id": number, **self._next_change()}))

    def _next_change(self) -> dict[str, Any]:
        """Mostly the learning rate, and sometimes the noise, which starts the run again on new rows."""
        if self._chance.random() >= self.restart_share:
            return {"type": "adjust", "change": {"learning_rate": self._chance.choice([0.01, 0.03, 0.1])}}
        self.spec = self.spec | {"noise": self._chance.randrange(10) / 20}
        return {"type": "open", "spec": self.spec, "playing": True}


async def watch_wall(room: Class, screen: Screen) -> None:
    while True:
        with suppress(OSError, WebSocketException):
            async with room.socket("ws/wall", room.teacher_token) as socket:
                async for message in socket:
                    assert isinstance(message, bytes), message
                    frame = header_of(message)
                    screen.undrawn[socket] = frame["frame"]
                    if "roster" in frame:
                        shown = [student for student, _ in frame["roster"][:TILES_IN_VIEW]]
                        await socket.send(json.dumps({"type": "view", "students": shown}))
        await asyncio.sleep(RETRY_SECONDS)
