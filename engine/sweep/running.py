"""A sweep in progress: its runs are dealt out as tasks, which any executor can work on."""

import math
import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import WORK_PER_SECOND
from descent_lab.engine.spec import Spec
from descent_lab.engine.sweep.plan import Plan
from descent_lab.engine.sweep.summary import Outcome, Summary, SweepCell, SweepStatus, best_of
from descent_lab.engine.table import Table
from descent_lab.engine.trainer import Trainer

SLICE_SECONDS = 0.03  # On threads, a task gives up its place this often.
TASK_SECONDS = 0.5  # Elsewhere it runs to its end, and should be worth the journey.


@dataclass
class Task:
    """A few runs, each with its number and the fields that set it apart."""

    waiting: list[tuple[int, Spec, dict[str, Any]]]
    tables: dict[str, Table]
    seconds: float
    trainer: Trainer | None = None  # The first waiting run, if it is under way.
    done: dict[int, Outcome] = field(default_factory=dict)


def advance(task: Task) -> Task:
    """Work for about `task.seconds`. Submit the task again if it still has runs waiting."""
    deadline = time.perf_counter() + task.seconds
    while task.waiting and time.perf_counter() < deadline:
        number, spec, fields = task.waiting[0]
        try:
            task.trainer = task.trainer or Trainer(spec, uploads=task.tables.get)
        except InputError as error:  # The plan tried the first seed's rows alone.
            task.done[number] = Outcome(fields=fields, status="failed", error=str(error))
        else:
            task.trainer.advance((spec.epochs, 0), task.seconds)
            if task.trainer.status == "running":
                break
            task.done[number] = outcome_of(task.trainer, fields)
        task.trainer = None
        del task.waiting[0]
    if not task.waiting:
        task.tables = {}  # Or they would travel back from another process.
    return task


def outcome_of(trainer: Trainer, fields: dict[str, Any]) -> Outcome:
    outcome = Outcome(
        fields=fields, status=trainer.status, epoch=trainer.epoch, best_epoch=trainer.best_epoch
    )
    if trainer.status != "diverged":
        outcome.train_loss = trainer.network.loss(trainer.parameters, trainer.problem.training)
        if scores := trainer.model.scores(trainer.problem.validation):
            outcome.validation_loss, outcome.validation_accuracy = scores.loss, scores.accuracy
    return outcome


class Sweep:
    """One thread deals and records. Any may ask for a summary."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.error: str | None = None
        self.cancelled = False
        self.done = 0
        self._outcomes: list[Outcome | None] = [None] * plan.size
        self._dealt = 0

    @property
    def status(self) -> SweepStatus:
        if self.done == self.plan.size:
            return "finished"
        return "failed" if self.error else "cancelled" if self.cancelled else "running"

    def next_task(self, executor: Executor, last: Task | None = None) -> Task | None:
        """Record what `last` did, and give the task to submit in its place."""
        if self.status != "running":
            return None
        if last:
            for number, outcome in last.done.items():
                self._outcomes[number] = outcome
            self.done += len(last.done)
            last.done = {}
            if last.waiting:
                return last
        plan, on_threads = self.plan, isinstance(executor, ThreadPoolExecutor)
        task = Task([], {}, SLICE_SECONDS if on_threads else math.inf)
        room = WORK_PER_SECOND * (SLICE_SECONDS / 2 if on_threads else TASK_SECONDS)
        while room > 0 and self._dealt < plan.size:
            cell, spec = plan.cell_of(self._dealt), plan.spec_of(self._dealt)
            task.waiting.append((self._dealt, spec, plan.values[cell] | {"seed": spec.seed}))
            if spec.dataset in plan.tables:
                task.tables[spec.dataset] = plan.tables[spec.dataset]
            room -= plan.work[cell]
            self._dealt += 1
        return task if task.waiting else None

    def run(self, executor: Executor, lanes: int) -> Generator[int, None, None]:
        """Keep `lanes` tasks going until the end, yielding the count of runs done as it grows."""
        pending: set[Future[Task]] = set()
        returned: list[Task | None] = [None] * lanes
        try:
            while True:
                tasks = [self.next_task(executor, last) for last in returned]
                pending |= {executor.submit(advance, task) for task in tasks if task}
                yield self.done
                if not pending:
                    return
                finished, pending = wait(pending, return_when=FIRST_COMPLETED)
                returned = [future.result() for future in finished]
        finally:
            self.cancelled = True
            for future in pending:
                future.cancel()

    def summary(self) -> Summary:
        # The status is read first, so that a summary that says "finished" has every run.
        plan, status, outcomes = self.plan, self.status, self._outcomes.copy()
        cells = [
            SweepCell.of(values, [run for run in outcomes[index :: len(plan.values)] if run])
            for index, values in enumerate(plan.values)
        ]
        return Summary(
            status=status,
            error=self.error,
            done=sum(len(cell.runs) for cell in cells),
            total=plan.size,
            spec=plan.request.spec.model_dump(mode="json", exclude_unset=True),
            vary=plan.request.vary,
            seeds=plan.seeds,
            axes=plan.axes,
            best=best_of(cells),
            cells=cells,
        )
