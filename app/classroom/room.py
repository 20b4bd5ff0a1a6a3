"""Classes as this replica knows them: the database's latest word, and who is online here."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from itertools import cycle, islice
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy.exc import OperationalError

from descent_lab.app.callers import Caller, class_prefix, is_code, new_id
from descent_lab.app.classroom.bench import Bench
from descent_lab.app.classroom.board import Standing, standings
from descent_lab.app.classroom.state import ClassState
from descent_lab.app.errors import log
from descent_lab.app.live.mirror import Picture
from descent_lab.app.store.classes import ClassStore, Record, Student
from descent_lab.engine.errors import InputError

if TYPE_CHECKING:
    from descent_lab.app.classroom.desk import Desk, Lectern

Outcome = TypeVar("Outcome")
SYNC_SECONDS = 1.0  # How often work is saved, and other replicas' changes are looked for.
SHARES = 5  # A run that has only trained on is saved once in this many rounds.
BOOKMARKS_AT_ONCE = 15
IDLE_SECONDS = 300
REPLICA = new_id()


class Room:
    def __init__(self, store: ClassStore, record: Record) -> None:
        self.store, self.id, self.code = store, record.id, record.code
        self.prefix = class_prefix(record.id)
        self.deleted = False
        self.desks: set[Desk] = set()
        self.lecterns: set[Lectern] = set()
        self.benches: dict[str, Bench] = {}  # By owner.
        self.picture: Picture | None = None  # The teacher's run, for those who follow it.
        self.entering: set[str] = set()  # Owners whose challenge entry is being trained.
        self.used = time.monotonic()
        self._moved = asyncio.Event()
        self._claiming = asyncio.Lock()
        self._reading = asyncio.Lock()
        self._reads = 0
        self.board: list[Standing] = []
        self.record = record
        self._adopt(record, rank=True)

    @property
    def state(self) -> ClassState:
        return self.record.state

    @property
    def students(self) -> dict[str, Student]:
        """By owner, in order of joining."""
        return self.record.students

    def admits(self, caller: Caller) -> bool:
        """False once the student has been removed, the teacher's link replaced, or the class deleted."""
        return not self.deleted and (caller.token == self.record.token or caller.token in self.by_token)

    async def host(self, serving: Callable[[], Coroutine[None, None, None]]) -> bool:
        """Serve a socket until it closes; or, and then False, until the class moves to another replica.

        When a dead replica returns, the proxy sends new sockets to it. The rest must follow, or the wall would split.
        """
        async with self._claiming:
            if self.state.replica != REPLICA:
                with suppress(
                    OperationalError, InputError
                ):  # A full disk must not stop a class from training.
                    await self.edit(lambda state: state.but(replica=REPLICA))
        async with asyncio.TaskGroup() as group:
            served, moved = group.create_task(serving()), group.create_task(self._moved.wait())
            done, waiting = await asyncio.wait([served, moved], return_when=asyncio.FIRST_COMPLETED)
            for task in waiting:
                task.cancel()
        return served in done

    def sample(self) -> None:
        """Take note of what each student's page last drew."""
        now = time.monotonic()
        for desk in self.desks:
            desk.sample(now)

    async def change(self, write: Callable[[], Outcome]) -> Outcome:
        """Write to the database, and tell everyone here."""
        outcome = await asyncio.to_thread(write)
        await self.reload()
        return outcome

    async def edit(self, edited: Callable[[ClassState], ClassState]) -> None:
        await self.change(lambda: self.store.edit(self.id, edited))

    async def reload(self) -> None:
        """Those who ask while one read is under way share the next."""
        asked_at = self._reads
        async with self._reading:
            if self._reads > asked_at:
                return
            self._reads += 1
            try:
                record = await asyncio.to_thread(self.store.read, self.code)
            except BaseException:
                self._reads -= 1
                raise
            before = self.record
            if record is None or record.id != self.id:
                self.deleted, record = True, before
            renamed = any(record.students.get(owner) != was for owner, was in before.students.items())
            news = self.deleted or renamed or record.best != before.best or record.token != before.token
            news = news or record.state.model_dump() != before.state.model_dump()
            self._adopt(record, rank=news)
            for seat in (*self.desks, *self.lecterns) if news else ():
                seat.hear()

    def _adopt(self, record: Record, rank: bool) -> None:
        if self.state.replica == REPLICA != record.state.replica:
            self._moved.set()
            self._moved = asyncio.Event()
        self.record = record
        self.by_token = {student.token: student for student in record.students.values()}
        if not record.state.following:
            self.picture = None
        if rank:
            challenge = record.state.challenge
            self.board = standings(challenge, record.best, record.students) if challenge else []
            self.standing_of = {standing.id: standing for standing in self.board}


class Rooms:
    def __init__(self, store: ClassStore) -> None:
        self.store = store
        self.open: dict[str, Room] = {}
        self._keeping: asyncio.Task[None] | None = None
        self._shares = cycle(range(SHARES))

    async def find(self, code: str) -> Room | None:
        """The class as it is now, whichever replica last changed it."""
        if not is_code(code):
            return None
        self._keeping = self._keeping or asyncio.create_task(self._keep_up())
        if room := self.open.get(code):
            room.used = time.monotonic()
            await self._refresh([room])
            return None if room.deleted else room
        if (record := await asyncio.to_thread(self.store.read, code)) is None:
            return None
        room = self.open.setdefault(code, Room(self.store, record))
        if room.record.version < record.version:
            await room.reload()
        return room

    async def save(self, share: int | None = None) -> None:
        """Everyone's work, in one transaction. Runs that have only trained on take turns, by `share`."""
        for room in self.open.values():
            room.sample()
        due = (
            bench
            for index, bench in enumerate(self._benches())
            if share in (None, index % SHARES) or not bench.is_only_training
        )
        rows = {bench: row for bench in due if (row := bench.unsaved())}
        try:
            if rows:
                await asyncio.to_thread(self.store.save_work, list(rows.values()))
        except BaseException:
            for bench in rows:
                bench.was_not_saved()
            raise

    async def close(self) -> None:
        if self._keeping:
            self._keeping.cancel()
            await asyncio.wait([self._keeping])
        await self._try(self.save)

    def _benches(self) -> list[Bench]:
        return [bench for room in self.open.values() for bench in room.benches.values()]

    async def _refresh(self, rooms: list[Room]) -> None:
        versions = await asyncio.to_thread(self.store.versions, [room.code for room in rooms])
        for room in rooms:
            if room.code not in versions or versions[room.code] > room.record.version:
                await room.reload()

    async def _keep_up(self) -> None:
        while True:
            await asyncio.sleep(SYNC_SECONDS)
            if self.open:
                await self._try(self._sync)

    async def _sync(self) -> None:
        await self._refresh(list(self.open.values()))
        await self.save(next(self._shares))
        now = time.monotonic()
        moved = ((bench.student_id, mark) for bench in self._benches() if (mark := bench.move_bookmark(now)))
        if bookmarks := dict(islice(moved, BOOKMARKS_AT_ONCE)):
            await asyncio.to_thread(self.store.save_bookmarks, bookmarks)
        for room in list(self.open.values()):
            present = {desk.caller.owner for desk in room.desks}
            for owner in [o for o, bench in room.benches.items() if o not in present and bench.is_saved]:
                del room.benches[owner]
            if room.desks or room.lecterns or room.benches:
                room.used = now
            if room.deleted or now - room.used > IDLE_SECONDS:
                del self.open[room.code]

    @staticmethod
    async def _try(job: Callable[[], Awaitable[None]]) -> None:
        try:
            await job()
        except Exception as error:  # Whatever it was, the next round must still come.
            cause = getattr(error, "orig", error)
            log.error("Students' work could not be saved, and will be tried again: %r", cause)
