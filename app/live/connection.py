"""One socket: read commands, give the session its turns, and send frames no faster than they are drawn."""

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

from sqlalchemy.exc import OperationalError
from starlette.websockets import WebSocket, WebSocketDisconnect

from descent_lab.app.callers import Caller
from descent_lab.app.errors import storage_refusal
from descent_lab.app.live import commands, topics
from descent_lab.app.live.messages import Message, error_message, text
from descent_lab.app.live.session import Session
from descent_lab.app.services import Services
from descent_lab.engine.errors import InputError
from descent_lab.engine.plane import Plane
from descent_lab.engine.timeline import Timeline

MAX_WAITING = 256  # Commands. More are refused.
MAX_IN_FLIGHT = 12
STALLED_SECONDS = 5  # A client that acknowledges nothing for this long is not trained for.


class Connection:
    def __init__(self, socket: WebSocket, services: Services, caller: Caller) -> None:
        self.socket, self.services, self.caller = socket, services, caller
        self.session = Session(services.uploads.finder(caller), caller.check_locks)
        self._in_flight: deque[tuple[int, float]] = deque()  # Unacknowledged frames, and when each was sent.
        self._round_trip = math.inf  # The quickest seen: queueing in a slow client must not widen the window.
        self._last_turn = self._last_frame = 0.0
        self._wake: asyncio.Future[None] | None = None
        self._answering: dict[str, threading.Event] = {}
        self._tasks = asyncio.TaskGroup()

    async def serve(self, *companions: Callable[[], Coroutine[None, None, None]]) -> None:
        """Each companion runs for as long as the socket is open, and may end it by raising WebSocketDisconnect."""
        try:
            async with self._tasks:
                for job in (self._drive, *companions):
                    self._tasks.create_task(job())
                await self._read()
        except* WebSocketDisconnect:
            pass
        finally:
            self.services.crowd.training.discard(self)
            for unwanted in self._answering.values():
                unwanted.set()

    async def send(self, message: Message) -> None:
        try:
            await self.socket.send(
                {"type": "websocket.send", "text" if isinstance(message, str) else "bytes": message}
            )
        except RuntimeError:  # Starlette's word for a socket that has already closed.
            raise WebSocketDisconnect from None

    async def close(self, code: int, reason: str) -> None:
        with suppress(RuntimeError):
            await self.socket.close(code, reason)

    def submit(self, command: commands.Command) -> None:
        self.session.inbox.append(command)
        self.rouse()

    async def _read(self) -> None:
        while (message := await self.socket.receive())["type"] != "websocket.disconnect":
            try:
                command = commands.parse(message.get("text"))
            except commands.BadCommand as error:
                await self.send(error_message(error.id, error))
                continue
            if isinstance(command, commands.Ack):
                self._acknowledge(command.frame)
            elif len(self.session.inbox) >= MAX_WAITING:
                await self.send(
                    error_message(command.id, InputError("", "Too many commands are waiting. Slow down."))
                )
            else:
                self.submit(command)
        raise WebSocketDisconnect

    def _acknowledge(self, frame: int) -> None:
        now, was_blocked = time.monotonic(), not self._has_room(self._interval)
        while self._in_flight and self._in_flight[0][0] <= frame:
            self._round_trip = min(self._round_trip, now - self._in_flight.popleft()[1])
        # A browser acknowledges as it paints. Taking the cue keeps one frame arriving for each of its refreshes.
        on_cue = self._interval < 0.02 and now - self._last_turn > 0.7 * self._interval
        if self.session.playing and not self.session.behind:
            if on_cue or self not in self.services.crowd.training:
                self.rouse()
        elif was_blocked:
            self.rouse()

    @property
    def _interval(self) -> float:
        return 1 / self.services.crowd.pace.frames_per_second

    def _has_room(self, interval: float) -> bool:
        """Two frames may be on their way, and as many more as fit in the network's own delay."""
        delayed = 0 if self._round_trip == math.inf else int(self._round_trip / interval)
        return len(self._in_flight) < min(2 + delayed, MAX_IN_FLIGHT)

    async def _drive(self) -> None:
        session, crowd, workers = self.session, self.services.crowd, self.services.workers
        while True:
            pace, now = crowd.pace, time.monotonic()
            interval = 1 / pace.frames_per_second
            hurried = session.behind and now - self._last_frame < 0.7 * interval
            turn = partial(session.turn, pace, self._has_room(interval) and not hurried)
            self._last_turn, frames = now, session.frames
            messages = await (
                workers.quick(turn) if session.is_quick(pace) else workers.slow(self.caller.owner, turn)
            )
            if session.frames > frames:
                self._last_frame = now
                self._in_flight.append((session.frames, time.monotonic()))
            for message in messages:
                await self.send(message)
            while session.questions:
                self._tasks.create_task(self._answer(*session.questions.pop(0)))
            await self._wait_for_next_turn(interval)

    async def _wait_for_next_turn(self, interval: float) -> None:
        session, training, now = self.session, self.services.crowd.training, time.monotonic()
        stalled = not self._has_room(interval) and now - self._in_flight[0][1] > STALLED_SECONDS
        active = (session.playing or session.behind) and not stalled
        training.add(self) if active else training.discard(self)
        if (session.behind and active) or session.can_obey:
            return
        if session.player and stalled:
            session.player.rest()
        owes_frame = session.stale and session.visible and session.player and self._has_room(interval)
        if owes_frame and not active:
            return
        loop = asyncio.get_running_loop()
        self._wake = loop.create_future()
        slack = 1.03 if interval < 0.02 else 1  # Gives the browser's cue the first chance.
        timer = loop.call_later(self._last_turn + slack * interval - now, self.rouse) if active else None
        try:
            await self._wake
        finally:
            if timer:
                timer.cancel()

    def rouse(self) -> None:
        if self._wake and not self._wake.done():
            self._wake.set_result(None)

    async def _answer(self, ask: commands.Ask, timeline: Timeline, plane: Plane) -> None:
        """A newer question on the same topic replaces an older one, which is answered with null."""
        unwanted = threading.Event()
        if ask.topic in self._answering:
            self._answering[ask.topic].set()
        self._answering[ask.topic] = unwanted
        context = topics.Context(timeline, plane, self.services, self.caller, unwanted)

        def work() -> str:
            result = None if unwanted.is_set() else topics.answer(ask.topic, ask.about, context)
            return text({"type": "answer", "id": ask.id, "result": result})

        try:
            reply = await self.services.workers.slow(self.caller.owner, work)
        except InputError as error:
            reply = error_message(ask.id, error)
        except OperationalError as error:
            reply = error_message(ask.id, storage_refusal(error))
        finally:
            if self._answering.get(ask.topic) is unwanted:
                del self._answering[ask.topic]
        await self.send(reply)
