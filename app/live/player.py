"""Play, pause, step and rewind one run against the clock. It knows nothing of sockets or frames."""

import math
from collections.abc import Sequence

from descent_lab.engine import limits
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import Uploads
from descent_lab.engine.spec import Adjustment, Change, Moment, Spec
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer
from descent_lab.engine.workload import Workload

SLICE_SECONDS = 0.01
SMOOTH_BELOW = 15  # Slower than this many epochs a second, move batch by batch.
MAX_EPOCH_SECONDS = 10


def watchable(spec: Spec, changes: Sequence[Change], uploads: Uploads) -> Spec:
    """The spec with every field filled in, or a refusal before any row has gone through the network."""
    workload = Workload(spec, changes, uploads)
    if workload.epoch_work() > MAX_EPOCH_SECONDS * limits.WORK_PER_SECOND:
        raise InputError("hidden", "One epoch of this would be too slow to watch. Use fewer units or rows.")
    return workload.spec


class Player:
    def __init__(self, trainer: Trainer) -> None:
        self.timeline = Timeline(trainer)
        self.playing = False
        self.goal: Moment | None = None  # A moment to reach as fast as possible, before anything else.
        self.rewinding = False
        self._owed = 0.0  # Epochs that the clock is ahead of the run.
        self._last_time: float | None = None

    @property
    def trainer(self) -> Trainer:
        return self.timeline.trainer

    def play(self) -> None:
        self._make_room()
        self.playing = True

    def pause(self) -> None:
        self.playing, self.goal = False, None
        self.rest()

    def rest(self) -> None:
        """Time that passes from now until the next `move` is not owed."""
        self._last_time, self._owed = None, 0.0

    def step(self, by: str) -> None:
        self.pause()
        self._make_room()
        epoch, batch = self.trainer.moment
        self.train_to((epoch, batch + 1) if by == "batch" else (epoch + 1, 0))

    def train_to(self, moment: Moment) -> None:
        self.goal, self.rewinding = moment, False

    def seek(self, epoch: int) -> None:
        self.pause()
        self.goal, self.rewinding = (epoch, 0), True

    def adjust(self, adjustment: Adjustment) -> None:
        """On a run that has stopped short, the change is made at its best epoch."""
        if self.trainer.halt:
            self.timeline.seek((self.trainer.best_epoch, 0))
        self.timeline.adjust(adjustment)

    def move(self, now: float, epochs_per_second: float | None) -> bool:
        """Do a slice of whatever is due. True if more is due at once."""
        if self.goal is not None:
            self._pursue(self.goal)
            return self.goal is not None
        if not self.playing:
            return False
        trainer = self.trainer
        until = self._due(now, epochs_per_second) if epochs_per_second else (limits.MAX_EPOCHS, 0)
        self.timeline.advance(until, SLICE_SECONDS)
        if trainer.status != "running":
            self.pause()
        return self.playing and trainer.moment < until

    def _pursue(self, goal: Moment) -> None:
        if self.rewinding:
            arrived = self.timeline.seek(goal, SLICE_SECONDS)
        else:
            self.timeline.advance(goal, SLICE_SECONDS)
            arrived = self.trainer.moment >= goal or self.trainer.status != "running"
        if arrived:
            self.goal = None

    def _due(self, now: float, speed: float) -> Moment:
        elapsed = 1 / 60 if self._last_time is None else min(now - self._last_time, 2)
        self._last_time = now
        self._owed += elapsed * speed
        epoch, batch = self.trainer.moment
        if speed >= SMOOTH_BELOW:
            # Running a little ahead absorbs the timer's jitter, so that every frame has something new.
            epochs = max(int(self._owed), self._owed > 0.25)
            self._owed -= epochs
            return epoch + epochs, 0
        per_epoch = math.ceil(self.trainer.problem.training.size / self.trainer.current.batch_size)
        batches = int(self._owed * per_epoch)
        self._owed -= batches / per_epoch
        more, batch = divmod(batch + batches, per_epoch)
        return epoch + more, batch

    def _make_room(self) -> None:
        """Let a run that has ended go on: past its last epoch, or from its best one without early stopping."""
        if self.trainer.halt == "diverged":
            raise InputError("learning_rate", "This run has diverged. Lower the learning rate, or reset it.")
        if self.trainer.halt:
            self.adjust(Adjustment(patience=None))
        self.timeline.branch()
        if self.trainer.status == "finished":
            self.trainer.spec = self.trainer.spec.model_copy(update={"epochs": limits.MAX_EPOCHS})
