"""A live socket's place in a class: a student's desk, or the teacher's lectern."""

import asyncio
import time
from abc import ABC, abstractmethod
from typing import Any

from starlette.websockets import WebSocketDisconnect

from descent_lab.app.classroom.bench import Bench, conformed
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.state import Work
from descent_lab.app.door import SENT_AWAY
from descent_lab.app.errors import Refusal
from descent_lab.app.live import commands
from descent_lab.app.live.commands import Command
from descent_lab.app.live.connection import Connection
from descent_lab.app.live.messages import error_message, text
from descent_lab.app.live.mirror import Mirror, Picture
from descent_lab.app.live.session import Supervisor
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import BUILT_IN, prepare

NEWS_SECONDS = 0.2  # The least time between two messages about the class.
FOLLOW_SECONDS = 0.1
BOARD_PLACES = 10
HARMLESS = (commands.Speed, commands.Visible, commands.Pause)
TRAINING = (commands.Play, commands.Step, commands.Adjust)


class Resume(commands.Open):
    """The server's own command: open the student's work, as it is when the command's turn comes."""


class Seat(Supervisor, ABC):
    def __init__(self, room: Room, connection: Connection) -> None:
        self.room, self.connection = room, connection
        self.caller, self.session = connection.caller, connection.session
        self._news = asyncio.Event()

    def hear(self) -> None:
        self._news.set()

    async def attend(self) -> None:
        """Keep the page told of its class, until the caller no longer belongs to it."""
        told = ""
        while self.room.admits(self.caller):
            self._news.clear()
            await self.react()
            if self.room.admits(self.caller) and (message := text(self.message())) != told:
                await self.connection.send(told := message)
                await asyncio.sleep(NEWS_SECONDS)
            await self._news.wait()
        await self.connection.close(SENT_AWAY, "deleted" if self.room.deleted else "removed")
        raise WebSocketDisconnect

    def message(self) -> dict[str, Any]:
        state = self.room.state
        fields = {"type": "class", "role": self.caller.role, "code": self.room.code, "title": state.name}
        challenge = state.challenge and state.challenge.told
        return fields | {"paused": state.paused, "following": state.following, "challenge": challenge}

    @abstractmethod
    async def react(self) -> None:
        """The class has changed."""


class Lectern(Seat):
    """The teacher's own playground, which students can follow."""

    def __init__(self, room: Room, connection: Connection) -> None:
        super().__init__(room, connection)
        self.touched = time.monotonic()

    async def serve(self) -> None:
        self.session.supervisor = self
        self.room.lecterns.add(self)
        try:
            await self.connection.serve(self.attend, self._lead)
        finally:
            self.room.lecterns.discard(self)

    def vet(self, command: Command) -> Command:
        if not isinstance(command, commands.Visible) or command.visible:
            self.touched = time.monotonic()
        return command

    async def react(self) -> None:
        pass

    def message(self) -> dict[str, Any]:
        return super().message() | {"tables": list(self.room.state.tables.values())}

    async def _lead(self) -> None:
        """Of several tabs, the one last used leads. A table that the class was not given is not shown."""
        room, last = self.room, None
        while True:
            await asyncio.sleep(FOLLOW_SECONDS)
            shown, state = self.session.shown, room.state
            if not state.following or max(room.lecterns, key=lambda lectern: lectern.touched) is not self:
                last = None
                continue
            if shown is not None and shown is not last:
                last, dataset = shown, shown.spec.dataset
                if dataset in BUILT_IN or dataset in state.tables.values():
                    room.picture = Picture.of(shown, len(room.desks))
            for desk in room.desks:
                if desk.session.mirror and desk.session.mirror.sent is not room.picture:
                    desk.connection.rouse()


class Desk(Seat):
    """Holds a student's session to the class's rules, and returns them to their work."""

    bench: Bench

    def __init__(self, room: Room, connection: Connection) -> None:
        super().__init__(room, connection)
        self._uploads = connection.services.uploads.finder(self.caller)
        self._handouts = -1  # The bench's count, when this session last opened a run.
        self._resuming = False
        self._first_run = 1  # The session's earlier runs have been displaced.
        self._sampled: object = None

    async def serve(self) -> None:
        room, owner = self.room, self.caller.owner
        if owner not in room.benches:
            if (stored := await asyncio.to_thread(room.store.work_of, owner)) is None:
                return await self.connection.close(SENT_AWAY, "removed")
            room.benches.setdefault(owner, Bench(owner.removeprefix(room.prefix), *stored))
        self.bench, self.session.supervisor = room.benches[owner], self
        room.desks.add(self)
        try:
            await self.react()
            await self.connection.serve(self.attend)
        finally:
            self.sample(time.monotonic())
            room.desks.discard(self)

    @property
    def holds(self) -> bool:
        state = self.room.state
        behind = self.bench.place.round < state.round or self._handouts != self.bench.handouts
        return state.paused or state.following or behind or not self.room.admits(self.caller)

    @property
    def bookmark(self) -> bytes | None:
        return self.bench.bookmark

    def sample(self, now: float) -> None:
        shown = self.session.shown
        if shown is None or shown is self._sampled or self._handouts != self.bench.handouts:
            return
        if shown.scene["run"] >= self._first_run:
            self._sampled = shown
            self.bench.see(shown, now)

    async def react(self) -> None:
        state, session, bench = self.room.state, self.session, self.bench
        await self._catch_up()
        was_following = session.mirror is not None
        if state.following != was_following:
            session.mirror = Mirror(lambda: self.room.picture) if state.following else None
        if state.following and not bench.place.displaced:
            bench.set(displaced=True)
        handed = self._handouts != bench.handouts
        has_opened = self._handouts >= 0  # Its first run may still be under way in a worker thread.
        if not state.following and has_opened and (handed or was_following):
            if not self._resuming:
                self._resuming = True
                self.connection.submit(Resume(type="open", playing=session.interrupted and not handed))
        elif session.interrupted and not self.holds:
            self.connection.submit(commands.Play(type="play"))
        self.connection.rouse()

    async def _catch_up(self) -> None:
        """Take in what the teacher has sent or locked since this student was last online."""
        bench = self.bench
        while (since := bench.place.round) < (state := self.room.state).round:
            self.sample(time.monotonic())
            own = bench.current().work
            work = state.setup if own is None or since < state.setup_round else own
            allowed = await asyncio.to_thread(conformed, state, work, self._uploads)
            if bench.place.round == since:  # Or another of their tabs got there first.
                if since < state.lesson_round:
                    bench.keep()
                if allowed is not own and (own or state.setup_round):
                    bench.hand(allowed)
                bench.set(round=state.round)

    def message(self) -> dict[str, Any]:
        room, state = self.room, self.room.state
        student = room.students[self.caller.owner]
        lesson = state.lesson and {"id": state.lesson, "round": state.lesson_round}
        return super().message() | {
            "name": student.name,
            "locked": state.locks,
            "lesson": lesson,
            "setups": state.setup_round,
            "board": room.board[:BOARD_PLACES],
            "entrants": len(room.board),
            "standing": room.standing_of.get(student.id),
        }

    def vet(self, command: Command) -> Command | None:
        state, player = self.room.state, self.session.player
        if not self.room.admits(self.caller):
            raise Refusal(401, "", "You are no longer in this class.")
        if isinstance(command, HARMLESS):
            return command
        if isinstance(command, commands.Open) and (player is None or isinstance(command, Resume)):
            self._resuming, self._handouts = False, self.bench.handouts
            return self._opening(self._arrival(command))
        if state.following and isinstance(command, commands.Ask):  # It would be about their own, hidden run.
            self.session.say(text({"type": "answer", "id": command.id, "result": None}))
            return None
        if state.following:
            raise Refusal(423, "", "You are following your teacher's run. Your own is kept.")
        if isinstance(command, (commands.Open, *TRAINING)):
            state.check_not_paused()
        if isinstance(command, commands.Open):
            if self._handouts != self.bench.handouts:
                raise Refusal(409, "", "Your teacher has just sent a set-up, which comes first.")
            return self._with_fixed_data(command)
        if isinstance(command, commands.Ask) and command.topic == "reveal" and "test" in state.locks:
            raise state.lock_refusal("test")
        if isinstance(command, TRAINING) and player:
            state.check_locks(player.trainer.spec, player.trainer.changes)
            # Going on after an early stop switches early stopping off.
            goes_on = player.trainer.halt == "stopped_early" and not isinstance(command, commands.Adjust)
            if goes_on and "patience" in state.locks:
                raise state.lock_refusal("patience")
        return command

    def _opening(self, command: commands.Open) -> commands.Open:
        self._first_run = self.session.runs + 1
        if self.bench.place.displaced and not self.room.state.following:
            self.bench.set(displaced=False)
        setup = self.room.state.setup
        on_its_data = command.spec.dataset == setup.spec.dataset
        return command.model_copy(update={"axes": command.axes or setup.axes}) if on_its_data else command

    def _arrival(self, command: commands.Open) -> commands.Open:
        """A page's first run: what it asks for if that is something new and allowed, or else the student's work."""
        state, place = self.room.state, self.bench.current()
        work = place.work or (state.setup if state.setup_round else Work())
        same = command.spec.model_dump() == work.spec.model_dump()
        from_start = not (command.epoch or command.batch)
        vague = from_start and place.work is not None and (same or not command.spec.model_fields_set)
        if not (isinstance(command, Resume) or vague or place.displaced or state.paused or state.following):
            command = self._with_fixed_data(command)
            try:
                if state.locks:
                    state.check_locks(
                        prepare(command.spec, self._uploads).fill_in(command.spec), command.changes
                    )
            except InputError as error:
                self.session.say(error_message(0, error))
            else:
                if not (same and command.changes == work.changes):
                    self.bench.keep()
                return command
        work = conformed(state, work, self._uploads)
        playing = command.playing and (same or isinstance(command, Resume))
        return commands.Open(type="open", id=command.id, playing=playing, **dict(work))

    def _with_fixed_data(self, command: commands.Open) -> commands.Open:
        """Left open, these would follow the seed or the dataset, and so break their locks."""
        spec, fixed = command.spec, self.room.state.fixed
        names = [n for n in ("data_seed", "samples", "noise") if n in fixed and getattr(spec, n) is None]
        return command.model_copy(update={"spec": spec.model_copy(update={n: fixed[n] for n in names})})
