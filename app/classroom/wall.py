"""The teacher's wall: twice a second, a sample of what students' sessions have already drawn."""

import asyncio
import time
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from descent_lab.app.callers import Caller
from descent_lab.app.classroom.bench import Bench
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.views import ClassView
from descent_lab.app.door import SENT_AWAY
from descent_lab.app.live.commands import Ack
from descent_lab.app.live.frames import pack
from descent_lab.app.live.messages import error_message
from descent_lab.app.live.shown import Array, Shown, coarser
from descent_lab.engine.errors import InputError
from descent_lab.engine.spec import Input

INTERVAL_SECONDS = 0.5
SOONEST_SECONDS = 0.05  # After a frame, when the teacher has scrolled or changed something.
TILE_CELLS = 24
TILE_POINTS = 80
CURVE_POINTS = 48
MAX_PICTURES = 320
PICTURES_AT_ONCE = 25  # Then students' frames get a turn.
LOOK = ("map", "colours", "plane", "stepped", "target", "bin_edges", "empty", "parameters")
StudentId = Annotated[str, Field(max_length=32)]


class View(Input):
    type: Literal["view"]
    # Those whose tiles are on the screen.
    students: tuple[StudentId, ...] = Field((), max_length=MAX_PICTURES)
    large: StudentId | None = None


INCOMING: TypeAdapter[View | Ack] = TypeAdapter(Annotated[View | Ack, Field(discriminator="type")])


def look_of(scene: dict[str, Any], large: bool) -> dict[str, Any]:
    """The part of a scene that a map is drawn from. A tile has only some of the training points."""
    points = scene["points"]
    if not large:
        count = min(points["training"], TILE_POINTS)
        at = [axis[:count] for axis in points["at"]]
        points = {"at": at, "target": points["target"][:count], "id": points["id"][:count], "training": count}
    return {name: scene[name] for name in LOOK} | {"points": points}


def curve_of(shown: Shown, most: int) -> Array:
    points = shown.points
    if len(points) > most:
        points = points[np.arange(most) * (len(points) - 1) // (most - 1)]
    return points.astype(np.float32)


def status_of(bench: Bench, shown: Shown) -> dict[str, Any]:
    diagnosis, (epoch, training, validation) = shown.report["diagnosis"], shown.header["end"]
    return {
        "epoch": int(epoch),
        "losses": (float(f"{training:.4g}"), float(f"{validation:.4g}")),
        "playing": shown.header["playing"],
        "kind": diagnosis.kind,
        "title": diagnosis.title,
        "since": round(bench.verdict_since),
    }


class Wall:
    def __init__(self, socket: WebSocket, room: Room, caller: Caller) -> None:
        self.socket, self.room, self.caller = socket, room, caller
        self.view = View(type="view")
        self._frames = self._version = 0
        self._drawn, self._hurry = asyncio.Event(), asyncio.Event()
        # What the page has of each student. Only what has changed is sent.
        self._statuses: dict[str, Shown | None] = {}
        self._pictures: dict[tuple[str, bool], Shown] = {}

    async def serve(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send_frames())
                await self._read()
        except* (WebSocketDisconnect, RuntimeError):  # The second is Starlette's word for a closed socket.
            pass

    async def _read(self) -> None:
        while (message := await self.socket.receive())["type"] != "websocket.disconnect":
            try:
                command = INCOMING.validate_json(message.get("text") or "")
            except ValidationError as error:
                await self.socket.send_text(
                    error_message(0, InputError.from_pydantic(error.errors()[0], skip=1))
                )
                continue
            if isinstance(command, View):
                self.view = command
                self._hurry.set()
            elif command.frame >= self._frames:
                self._drawn.set()
        raise WebSocketDisconnect

    async def _send_frames(self) -> None:
        """One frame is on its way at a time, and each is made only when the last has been drawn."""
        room, loop = self.room, asyncio.get_running_loop()
        self._drawn.set()
        while room.admits(self.caller):
            room.used = time.monotonic()
            self._hurry.clear()
            if self._drawn.is_set():
                frame = await self.next_frame()
                self._drawn.clear()
                await self.socket.send_bytes(frame)
            timer = loop.call_later(INTERVAL_SECONDS, self._hurry.set)
            await asyncio.sleep(SOONEST_SECONDS)
            await self._hurry.wait()
            timer.cancel()
        await self.socket.close(SENT_AWAY, "deleted" if room.deleted else "removed")
        raise WebSocketDisconnect

    async def next_frame(self) -> bytes:
        room = self.room
        room.sample()
        self._frames += 1
        header: dict[str, Any] = {"frame": self._frames, "now": round(time.monotonic())}
        if self._version != room.record.version:
            self._version = room.record.version
            header["class"] = ClassView.of(room)
            header["roster"] = [(student.id, student.name) for student in room.students.values()]
        online = {desk.bench.student_id: desk.bench for desk in room.desks}
        statuses: dict[str, Any] = {student: None for student in self._statuses if student not in online}
        for student, bench in online.items():
            if student not in self._statuses or self._statuses[student] is not bench.shown:
                statuses[student] = status_of(bench, bench.shown) if bench.shown else {}
        self._statuses = {student: bench.shown for student, bench in online.items()}

        wanted = [(student, False) for student in self.view.students]
        wanted += [(self.view.large, True)] if self.view.large else []
        had, self._pictures = self._pictures, {}
        pictures: dict[str, Any] = {}
        arrays: dict[str, Array] = {}
        for count, (student, large) in enumerate(wanted, 1):
            shown, was = self._statuses.get(student), had.get((student, large))
            if shown is None or (shown.header.get("focus") and was is None):
                continue
            # A hidden unit in the spotlight is not the prediction, so the last picture stays.
            shown = self._pictures[student, large] = was if was and shown.header.get("focus") else shown
            if shown is not was:
                name = "large" if large else student
                pictures[name] = self._picture(
                    student, shown, large, was is None or was.scene is not shown.scene
                )
                arrays[f"map {name}"] = (
                    shown.arrays["map"] if large else coarser(shown.arrays["map"], TILE_CELLS)
                )
                arrays[f"losses {name}"] = curve_of(shown, 10 * CURVE_POINTS if large else CURVE_POINTS)
            if count % PICTURES_AT_ONCE == 0:
                await asyncio.sleep(0)
        return pack(header | {"statuses": statuses, "pictures": pictures}, arrays)

    @staticmethod
    def _picture(student: str, shown: Shown, large: bool, new_scene: bool) -> dict[str, Any]:
        picture: dict[str, Any] = {"scene": look_of(shown.scene, large)} if new_scene else {}
        if large:
            spec = shown.current.model_dump(exclude={"drawn", "erased"})
            picture |= {"id": student, "spec": spec, "report": shown.report}
        return picture
