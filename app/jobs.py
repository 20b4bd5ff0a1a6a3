"""Scripted runs in progress: trained a slice at a time, open to polling and cancelling, then stored."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy.exc import OperationalError

from descent_lab.app.callers import Caller, new_id
from descent_lab.app.errors import Refusal, log
from descent_lab.app.store.database import now
from descent_lab.app.store.runs import Run, RunStore, StoredRun
from descent_lab.app.workers import Workers
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import Uploads
from descent_lab.engine.scripted import RunRequest, Scripted

SLICE_SECONDS = 0.05
MAX_RUNNING = 64  # For each owner.


@dataclass(eq=False)
class Job:
    id: str
    owner: str
    created_at: datetime
    latest: Scripted  # A checkpoint, which other threads may fork.
    stored: bool = False
    cancelled: bool = False
    task: "asyncio.Task[StoredRun]" = field(init=False)

    def as_of(self, trainer: Scripted) -> StoredRun:
        run = Run.of(trainer, id=self.id, created_at=self.created_at, stop_batch=trainer.stop_batch)
        return StoredRun.of(self.owner, run, trainer.model)

    def snapshot(self) -> StoredRun:
        return self.as_of(self.latest.fork())


def missing() -> Refusal:
    return Refusal(404, "id", "There is no run with this id. It may have been deleted.")


class Jobs:
    def __init__(self, store: RunStore, workers: Workers, uploads: Callable[[Caller], Uploads]) -> None:
        self.store, self.workers, self.uploads = store, workers, uploads
        self.running: dict[str, Job] = {}
        self.unsaved: dict[str, StoredRun] = {}  # Ended while the disk was full.

    async def start(self, caller: Caller, request: RunRequest, *, store_first: bool) -> Job:
        """With `store_first`, the run is on disk before this returns, so its id can be handed out."""
        if sum(job.owner == caller.owner for job in self.running.values()) >= MAX_RUNNING:
            raise Refusal(
                429, "", f"You have {MAX_RUNNING} runs in progress. Wait for one to end, or cancel it."
            )

        def begin() -> Job:
            trainer = Scripted.start(request, self.uploads(caller), caller.check)
            job = Job(new_id(), caller.owner, now(), trainer, stored=store_first)
            if store_first:
                self.store.add(job.snapshot())
            return job

        return self._launch(await self.workers.slow(caller.owner, begin))

    async def find(self, caller: Caller, run_id: str) -> StoredRun:
        """The run as it stands. One that a restart interrupted starts again, and will end as it would have."""
        job = self.running.get(run_id)
        stored = await self.workers.slow(caller.owner, job.snapshot if job else lambda: self._read(run_id))
        if stored is None or not caller.may_read(stored.owner):
            raise missing()
        if job is None and stored.run.status == "running":
            return await self._resume(caller, stored)
        return stored

    async def cancel(self, caller: Caller, run_id: str) -> StoredRun:
        """A run that has already ended is left as it is."""
        stored = await self.find(caller, run_id)
        if not caller.may_change(stored.owner):
            raise Refusal(403, "id", "Only the person who started a run can cancel it.")
        if job := self.running.get(run_id):
            job.cancelled = True
            return await asyncio.shield(job.task)
        return await self.find(caller, run_id)

    async def delete(self, caller: Caller, run_id: str) -> None:
        stored = await self.workers.slow(caller.owner, lambda: self.store.get(run_id))
        if stored is None or not caller.may_read(stored.owner):
            raise missing()
        if not caller.may_change(stored.owner):
            raise Refusal(403, "id", "Only the person who started a run can delete it.")
        await self.workers.slow(caller.owner, lambda: self.store.delete(run_id))
        if job := self.running.get(run_id):
            job.cancelled = True
            await asyncio.wait([job.task])
        self.unsaved.pop(run_id, None)

    async def close(self) -> None:
        tasks = [job.task for job in self.running.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _read(self, run_id: str) -> StoredRun | None:
        if unsaved := self.unsaved.get(run_id):
            self.store.update(unsaved)
            self.unsaved.pop(run_id, None)
        return self.store.get(run_id)

    async def _resume(self, caller: Caller, stored: StoredRun) -> StoredRun:
        run = stored.run
        request = RunRequest(**dict(run.spec), changes=tuple(run.changes), batch=run.stop_batch)
        try:
            trainer = await self.workers.slow(
                caller.owner, lambda: Scripted.start(request, self.uploads(caller))
            )
        except InputError:  # Its upload has been deleted.
            run.status = "cancelled"
            await self.workers.slow(caller.owner, lambda: self.store.update(stored))
        else:
            if run.id not in self.running:
                self._launch(Job(run.id, stored.owner, run.created_at, trainer, stored=True))
        return stored

    def _launch(self, job: Job) -> Job:
        def forget(task: "asyncio.Task[StoredRun]") -> None:
            del self.running[job.id]
            if not task.cancelled() and (error := task.exception()):
                log.error("A run could not be finished or stored: %s", error)

        self.running[job.id] = job
        job.task = asyncio.create_task(self._train(job))
        job.task.add_done_callback(forget)
        return job

    async def _train(self, job: Job) -> StoredRun:
        trainer = job.latest.fork()

        def work() -> StoredRun | None:
            if job.cancelled:
                trainer.halt = "cancelled"
            trainer.train_for(SLICE_SECONDS)
            if trainer.status == "running":
                job.latest = trainer.checkpoint()
                return None
            stored = job.as_of(trainer)
            try:
                (self.store.update if job.stored else self.store.add)(stored)
            except OperationalError:
                if job.stored:  # Its id has been handed out, so each look at it tries again.
                    self.unsaved[job.id] = stored
                raise
            return stored

        while (stored := await self.workers.slow(job.owner, work)) is None:
            pass
        return stored
