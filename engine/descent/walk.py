"""Where a run's parameters have been, found by replaying its timeline for a bounded amount of work."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from descent_lab.engine import limits
from descent_lab.engine.arrays import Floats, Singles
from descent_lab.engine.descent.access import SECOND, Access
from descent_lab.engine.descent.line import is_stalled
from descent_lab.engine.result import Result
from descent_lab.engine.spec import Moment
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

# Twice this many first steps are all kept. After them, each stride is 1/DETAIL of the steps so far.
DETAIL = 24
REPLAY_WORK = 0.05 * SECOND
MOST_NUMBERS = 4_000_000
LATE = 0.8  # Convergence is judged on the part of the run after this share of it.
STILL = 0.01


def stride(steps: int, detail: int = DETAIL) -> int:
    return max(1, steps // detail)


@dataclass
class Walk:
    """Parameters along a run: every one of its first steps, then ever fewer."""

    points: list[Singles] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    epochs: list[float] = field(default_factory=list)
    whole: bool = True  # False if the later part is known only from checkpoints.

    @classmethod
    def of(cls, timeline: Timeline, access: Access, work: float = REPLAY_WORK, detail: int = DETAIL) -> Self:
        """Up to the moment on show. A run that diverged is followed into the epoch that failed."""
        walk, now = cls(), timeline.trainer
        diverged = now.halt == "diverged"
        end = (now.epoch + 1, 0) if diverged else now.moment
        replay = timeline.resume(timeline.checkpoints[0])
        walk.follow(replay, end, work, access, detail)
        if replay.halt is None and replay.moment < end:
            walk.whole = False
            for kept in timeline.checkpoints:
                if replay.moment < kept.moment < now.moment:
                    walk.add(kept)
        arrived = walk.epochs[-1] >= now.epoch and np.array_equal(walk.points[-1], now.parameters)
        if not arrived and not (diverged and walk.whole):
            walk.add(now)
        return walk

    def add(self, trainer: Trainer) -> None:
        self.points.append(trainer.parameters.copy())
        self.steps.append(int(trainer.clock["step"]))
        self.epochs.append(trainer.epoch + int(trainer.clock["row"]) / trainer.problem.training.size)

    def follow(
        self, trainer: Trainer, end: Moment, work: float, access: Access, detail: int = DETAIL
    ) -> None:
        """Train until `end`, or until the work is spent, noting the way."""
        self.add(trainer)
        # A large model has room for fewer points, so it spaces them more widely.
        room = MOST_NUMBERS // trainer.network.size
        for _ in strides(trainer, end, work, max(1, min(detail, room // 10))):
            access.stop_if_unwanted()
            if trainer.halt is None and np.abs(trainer.parameters).max() < 1e15:
                self.add(trainer)

    @property
    def parameters(self) -> Floats:
        """[point, parameter]"""
        return np.array(self.points, float)

    def converged(self, trainer: Trainer) -> bool:
        """Whether, in the last fifth of the run, each parameter stayed within 1% of how far it ever was.

        Judging each by its own journey keeps a slow crawl along a valley from passing for rest, and so does
        comparing a line with least squares. `trainer` is where the walk ends.
        """
        if len(self.points) < 4 or trainer.halt or is_stalled(trainer):
            return False
        away = np.abs(self.parameters - self.points[-1])
        late = int(np.searchsorted(self.epochs, LATE * self.epochs[-1], side="right")) - 1
        allowed = STILL * away.max(axis=0) + 1e-6 * away.max()
        return bool((away[max(late, 0) :] <= allowed).all())


def strides(trainer: Trainer, end: Moment, work: float, detail: int) -> Iterator[None]:
    trainer.spec = trainer.spec.model_copy(update={"epochs": limits.MAX_EPOCHS})
    end = min(end, (limits.MAX_EPOCHS, 0))
    while trainer.halt is None and trainer.moment < end:
        steps = stride(int(trainer.clock["step"]), detail)
        per_epoch = math.ceil(trainer.problem.training.size / trainer.current.batch_size)
        work -= steps / per_epoch * trainer.epoch_work()
        if work < 0:
            return
        epochs, batch = divmod(trainer.moment[1] + steps, per_epoch)
        trainer.advance(min(end, (trainer.epoch + epochs, batch)))
        yield


def has_converged(timeline: Timeline) -> bool:
    """Whether the parameters have nearly stopped moving, by the moment on show."""
    return Walk.of(timeline, Access(), detail=5).converged(timeline.trainer)


def timeline_ending(result: Result, parameters: Singles, access: Access) -> Timeline:
    """A stored run's timeline: its start and its end, with no training in between."""
    timeline = Timeline(Trainer(result.spec, result.changes, access.uploads))
    end = timeline.trainer
    end.parameters[:] = parameters
    end.set_clock(epoch=result.epoch, batch=result.batch)
    end.clock["row"] = min(result.batch * end.current.batch_size, end.problem.training.size - 1)
    end.halt = result.status if result.status in ("diverged", "stopped_early") else None
    return timeline
