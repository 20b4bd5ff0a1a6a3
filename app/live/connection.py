"""One socket: read commands, give the session its turns, and send frames no faster than they are drawn."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

from sqlalchemy.exc import OperationalError
from starlette.websockets import WebSocket, WebSocketDisconnect

from descent_lab.app.callers import ANONYMOUS, LOCAL, Caller, new_id
from descent_lab.app.errors import storage_refusal
from descent_lab.app.live import commands, topics
from descent_lab.app.live.crowd import FULL
from descent_lab.app.live.messages import Message, error_message, text
from descent_lab.app.live.session import Session
from descent_lab.app.live.window import Window
from descent_lab.app.services import Services
from descent_lab.engine.errors import InputError
from descent_lab.engine.plane import Plane
from descent_lab.engine.timeline import Timeline

MAX_WAITING = 256  # Commands. More are refused.
MAX_RATE = 400  # Messages a second. More wait in the client's own socket.
CUE_SECONDS = 0.02  # Frames closer than this keep time with the browser's refreshes.


class Connection:
    def __init__(self, socket: WebSocket, services: Services, caller: Caller) -> None:
        self.socket, self.services, self.caller = socket, services, caller
        self.session = Session(services.uploads.finder(caller), caller.check_locks)
        # These owners stand for any number of people, who cannot be told apart.
        self.person = new_id() if caller.owner in (LOCAL, ANONYMOUS) else caller.owner
        self._crowd, self._window = services.crowd, Window()
        self._training = False
        self._interval = 1 / FULL.frames_per_second
        self._last_turn = self._last_frame = 0.0
        self._beats_to_wait = 1
        self._loop = asyncio.get_running_loop()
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
            self._set_training(False)
            for unwanted in self._answering.values():
                unwanted.set()

    async def send(self, message: Message) -> None:
        self._crowd.bytes_sent += len(message)
        kind = "text" if isinstance(message, str) else "bytes"
        try:
            await self.socket.send({"type": "websocket.send", kind: message})
        except RuntimeError:  # Starlette's word for a socket that has already closed.
            raise WebSocketDisconnect from None

    async def close(self, code: int, reason: str) -> None:
        with suppress(RuntimeError):
            await self.socket.close(code, reason)

    def submit(self, command: commands.Command) -> None:
        self.session.inbox.append(command)
        self.rouse()

    async def _read(self) -> None:
        count, since = 0, time.monotonic()
        while (message := await self.socket.receive())["type"] != "websocket.disconnect":
            if (count := count + 1) > MAX_RATE / 10:
                await asyncio.sleep(since + 0.1 - time.monotonic())
                count, since = 0, time.monotonic()
            try:
                command = commands.parse(message.get("text"))
            except commands.BadCommand as error:
                await self.send(error_message(error.id, error))
                continue
            if isinstance(command, commands.Ack):
                self._acknowledge(command.frame)
            elif len(self.session.inbox) >= MAX_WAITING:
                refusal = InputError("", "Too many commands are waiting. Slow down.")
                await self.send(error_message(command.id, refusal))
            else:
                self.submit(command)
        raise WebSocketDisconnect

    def _acknowledge(self, frame: int) -> None:
        now, interval = time.monotonic(), self._interval
        was_blocked = not self._window.has_room(interval)
        self._window.acknowledged(frame, now)
        if not self._training or self.session.behind:
            if was_blocked:
                self.rouse()
        elif interval < CUE_SECONDS and now - self._last_turn > 0.7 * interval:
            # A browser acknowledges as it paints. Taking the cue keeps one frame arriving for each refresh.
            self.rouse()

    async def _drive(self) -> None:
        session, crowd, window, workers = self.session, self._crowd, self._window, self.services.workers
        while True:
            pace, now = crowd.pace, time.monotonic()
            self._beats_to_wait = crowd.training.get(self.person, 1)  # One person's pages share their beats.
            interval = self._interval = self._beats_to_wait / pace.frames_per_second
            hurried = session.behind and now - self._last_frame < 0.7 * interval
            may_send_frame = window.has_room(interval) and not hurried
            self._last_turn, frames = now, session.frames
            if session.is_quick(pace):  # Handing it to a thread would hold the event loop up for longer.
                messages = session.turn(pace, may_send_frame)
                # Turns run faster back to back than with each one's sending in between.
                await asyncio.sleep(0)
            else:
                pool = workers.prompt if session.can_obey else workers.racing
                messages = await pool(self.caller.owner, partial(session.turn, pace, may_send_frame))
            if session.frames > frames:
                self._last_frame = now
                crowd.frames_sent += 1
                if session.to_acknowledge > frames:
                    window.sent(session.frames, time.monotonic())
            for message in messages:
                await self.send(message)
            while session.questions:
                self._tasks.create_task(self._answer(*session.questions.pop(0)))
            await self._wait_for_next_turn(interval)

    async def _wait_for_next_turn(self, interval: float) -> None:
        session, window, now = self.session, self._window, time.monotonic()
        stalled = window.is_stalled(interval, now)
        active = (session.playing or session.behind) and not stalled
        self._set_training(active)
        if (active and (session.behind or self._beats_to_wait <= 0)) or session.can_obey:
            return
        if session.player and stalled:
            session.player.rest()
        if not active and session.stale and session.visible and session.player and window.has_room(interval):
            return
        self._wake = self._loop.create_future()
        if not active or interval >= CUE_SECONDS:
            await self._wake
            return
        # A little late, to give the browser's cue the first chance.
        timer = self._loop.call_later(self._last_turn + 1.03 * interval - now, self.rouse)
        try:
            await self._wake
        finally:
            timer.cancel()

    def _set_training(self, training: bool) -> None:
        if training != self._training:
            self._training, metronome = training, self.services.metronome
            self._crowd.set_training(self.person, training)
            (metronome.add if training else metronome.remove)(self._beat)

    def _beat(self) -> None:
        if self._interval >= CUE_SECONDS:
            self._beats_to_wait -= 1
            if self._beats_to_wait <= 0:
                self.rouse()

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
