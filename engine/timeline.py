"""A run that can be rewound: a bounded set of checkpoints, and replay from the nearest one."""

import copy
import math

from descent_lab.engine.spec import Adjustment, Moment
from descent_lab.engine.trainer import Trainer

MAX_CHECKPOINTS = 64
MAX_BYTES = 32_000_000
CHECKPOINT_SECONDS = 0.01  # The most training that passes between two chances to take one.
REPLAY_SECONDS = 0.001  # A replay this short is not worth a checkpoint.


class Timeline:
    """`trainer` is the moment on show. `tip` is the furthest that the run has got, often the same one."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer = self.tip = trainer
        self.checkpoints = [self._checkpoint()]
        self._room = max(2, min(MAX_CHECKPOINTS, MAX_BYTES // trainer.state.nbytes))
        self._spacing = self._least_spacing()

    @property
    def rewound(self) -> bool:
        return self.trainer is not self.tip

    def advance(self, until: Moment, seconds: float = CHECKPOINT_SECONDS) -> None:
        """Train on from the moment on show, for a short while at most. What came after it is forgotten."""
        self.branch()
        self.trainer.advance(until, seconds)
        if self.trainer.halt is None and self.trainer.epoch >= self.checkpoints[-1].epoch + self._spacing:
            self.mark()

    def mark(self) -> None:
        """Keep the present moment as a checkpoint."""
        self.checkpoints.append(self._checkpoint())
        self._thin()

    def adjust(self, adjustment: Adjustment) -> None:
        self.trainer.adjust(adjustment)
        self.branch()
        if "batch_size" in adjustment.settings:  # An epoch may now cost far more.
            self._spacing = self._least_spacing()
        # A checkpoint holds its moment's changes, so one taken just now is out of date.
        if self.checkpoints[-1].moment == self.trainer.moment:
            self.checkpoints[-1] = self._checkpoint()

    def branch(self) -> None:
        if self.rewound:
            self.tip = self.trainer
            self.trainer.drop_coming_changes()
            self.checkpoints = [kept for kept in self.checkpoints if kept.moment <= self.trainer.moment]
            self._spacing = self._least_spacing()

    def seek(self, moment: Moment, seconds: float = math.inf) -> bool:
        """Show an earlier moment. False if the replay ran out of time: call again to go on with it."""
        if moment > self.tip.moment or (moment == self.tip.moment and self.tip.halt != "diverged"):
            self.trainer = self.tip
            return True
        nearest = self._nearest(moment)
        if not (self.rewound and nearest.moment <= self.trainer.moment <= moment):
            self.trainer = self.resume(nearest)
        self.trainer.advance(moment, seconds)
        return self.trainer.moment >= moment or self.trainer.status != "running"

    def resume(self, checkpoint: Trainer) -> Trainer:
        """A trainer that goes on from a checkpoint as the run did, with the changes made since."""
        trainer = checkpoint.fork()
        trainer.spec, trainer.changes = self.tip.spec, self.tip.changes
        trainer.history.points = self.tip.history.before(trainer.epoch + 1)
        return trainer

    def fork(self) -> "Timeline":
        """A copy that ends at the moment on show, for another thread to replay."""
        twin = copy.copy(self)
        twin.trainer = twin.tip = self.trainer.fork()
        twin.checkpoints = [kept for kept in self.checkpoints if kept.moment <= self.trainer.moment]
        return twin

    def _least_spacing(self) -> int:
        worthwhile = int(REPLAY_SECONDS / self.trainer.epoch_seconds)
        return max(1, worthwhile, self.trainer.epoch // self._room)

    def _checkpoint(self) -> Trainer:
        checkpoint = self.trainer.checkpoint()
        checkpoint.history.points = checkpoint.history.last  # The rest is borrowed from the tip on resuming.
        return checkpoint

    def _nearest(self, moment: Moment) -> Trainer:
        return next(kept for kept in reversed(self.checkpoints) if kept.moment <= moment)

    def _thin(self) -> None:
        while len(self.checkpoints) > self._room:
            self._spacing *= 2
            kept = self.checkpoints[:1]
            for checkpoint in self.checkpoints[1:]:
                if checkpoint.epoch >= kept[-1].epoch + self._spacing:
                    kept.append(checkpoint)
            self.checkpoints = kept
