"""Sweeps in progress, and those that ended lately. They are kept in memory: any can be run again exactly."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cachetools import TTLCache

from descent_lab.app.callers import Caller, new_id
from descent_lab.app.cluster import Cluster
from descent_lab.app.errors import Refusal, log
from descent_lab.app.live.crowd import Crowd
from descent_lab.app.settings import Settings
from descent_lab.app.workers import CORES, Workers, lower_priority
from descent_lab.engine.limits import WORK_PER_SECOND
from descent_lab.engine.problem import Uploads
from descent_lab.engine.sweep import Plan, Summary, Sweep, SweepRequest, advance

MAX_RUNNING = 8  # For each owner.
KEPT_SECONDS = 24 * 3600
KEPT_RUNS = 100_000  # Over all sweeps: about 100 MB.


class SweepReply(Summary):
    id: str


@dataclass(eq=False)
class SweepJob:
    id: str
    owner: str
    sweep: Sweep
    task: "asyncio.Task[None]" = field(init=False)

    def reply(self) -> SweepReply:
        return SweepReply.model_construct(id=self.id, **dict(self.sweep.summary()))


def footprint(job: SweepJob) -> int:
    """In runs, or their equal in memory."""
    plan = job.sweep.plan
    return job.sweep.done + 3 * len(plan.values) + len(plan.request.model_dump_json()) // 100 + 20


class Sweeps:
    """The pool serves short slices in order of arrival, and an owner has one per core waiting at most.

    So one sweep alone fills every core, and owners get equal time however many sweeps each has started.
    """

    def __init__(
        self, settings: Settings, workers: Workers, uploads: Callable[[Caller], Uploads], crowd: Crowd
    ) -> None:
        self.workers, self.uploads, self.crowd = workers, uploads, crowd
        self.cluster = Cluster(settings.dask_scheduler) if settings.dask_scheduler else None
        self.cluster_work = settings.dask_from_seconds * WORK_PER_SECOND
        self.running: dict[str, SweepJob] = {}
        self.ended: TTLCache[str, SweepJob] = TTLCache(KEPT_RUNS, KEPT_SECONDS, getsizeof=footprint)
        self._pool = ThreadPoolExecutor(CORES, "sweep", lower_priority, (10,))
        self._turns: WeakValueDictionary[tuple[str, Executor], asyncio.Semaphore] = WeakValueDictionary()

    async def start(self, caller: Caller, request: SweepRequest) -> SweepJob:
        def checked_plan() -> Plan:
            plan = Plan(request, self.uploads(caller))
            for run in range(plan.size):
                caller.check(plan.spec_of(run), ())
            return plan

        plan = await self.workers.slow(caller.owner, checked_plan)
        executor: Executor = self._pool
        lanes = CORES
        if self.cluster and plan.total_work >= self.cluster_work:
            executor, lanes = await self.workers.slow(caller.owner, self.cluster.connect)
        if sum(job.owner == caller.owner for job in self.running.values()) >= MAX_RUNNING:
            raise Refusal(429, "", f"You have {MAX_RUNNING} sweeps in progress. Wait for one, or cancel it.")

        def retire(_: object) -> None:
            job.sweep.plan.tables.clear()
            self.ended[job.id] = self.running.pop(job.id)

        job = SweepJob(new_id(), caller.owner, Sweep(plan))
        self.running[job.id] = job
        job.task = asyncio.create_task(self._run(job, executor, lanes))
        job.task.add_done_callback(retire)
        return job

    def find(self, caller: Caller, sweep_id: str) -> SweepJob:
        job = self.running.get(sweep_id) or self.ended.get(sweep_id)
        if job is None or not caller.may_read(job.owner):
            cause = "There is no sweep with this id. Sweeps last a day at most, and not past a restart."
            raise Refusal(404, "id", f"{cause} The same request gives the same results again.")
        return job

    def cancel(self, caller: Caller, sweep_id: str) -> SweepJob:
        job = self.find(caller, sweep_id)
        if not caller.may_change(job.owner):
            raise Refusal(403, "id", "Only the person who started a sweep can cancel it.")
        job.sweep.cancelled = True
        return job

    async def close(self) -> None:
        tasks = [job.task for job in self.running.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._pool.shutdown(wait=False, cancel_futures=True)
        if self.cluster:
            await asyncio.to_thread(self.cluster.close)

    async def _run(self, job: SweepJob, executor: Executor, lanes: int) -> None:
        sweep, loop = job.sweep, asyncio.get_running_loop()
        turn = self._turns.setdefault((job.owner, executor), asyncio.Semaphore(lanes))

        async def lane(number: int) -> None:
            gives_way = number == 1 and executor is self._pool  # A core is left to pages that train.
            task = None
            while task := sweep.next_task(executor, task):
                async with turn:
                    if sweep.status == "running":
                        task = await loop.run_in_executor(executor, advance, task)
                if gives_way and self.crowd.training:
                    await asyncio.sleep(4 * task.seconds)

        try:
            await asyncio.gather(*map(lane, range(lanes)))
        except Exception as error:  # A cluster can fail in any way, and whoever is polling must hear of it.
            log.error("A sweep failed: %r", error)
            sweep.error = f"The sweep stopped because a worker failed ({type(error).__name__})."
        finally:
            sweep.cancelled = True
