"""The measurements that a diagnosis rests on. The costly ones are taken only when a rule asks."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.diagnosis.yardsticks import yardsticks
from descent_lab.engine.trainer import Trainer

# The least difference in loss that is worth a remark, as a share of the loss from guessing.
NOTABLE = {"log": 0.05, "mae": 0.04, "mse": 0.015}
NOTABLE_FOR_CLASSES = 0.05
# How far each optimizer goes at a given rate, beside plain SGD on standardized data.
STRIDE = {"momentum": 10, "rmsprop": 10, "adam": 10}


class Trend(NamedTuple):
    """One curve over the later half of the epochs since the settings last changed."""

    level: float  # Its median over the last quarter.
    fall: float  # How far it would drop, at its present pace, in as many epochs again.
    jitter: float  # Its mean rise from one point to the next, counting a drop as no rise.
    low: float
    high: float


def middle(values: Floats) -> float:
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def trend(epochs: Floats, losses: Floats, span: int) -> Trend:
    half = max(1, len(losses) // 2)
    level, steps = middle(losses[-half:]), losses[1:] - losses[:-1]
    apart = (epochs[-half] + epochs[-1] - epochs[0] - epochs[half - 1]) / 2
    fall = (middle(losses[:half]) - level) * span / max(apart, 1)
    rises, drops = float(steps[steps > 0].sum()), -float(steps[steps < 0].sum())
    return Trend(level, fall, min(rises, drops) / len(losses), float(losses.min()), float(losses.max()))


class Reading:
    """Losses are in the target's own units. `validation` is None without validation rows."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.spec, self.problem = trainer, trainer.current, trainer.problem
        self.epoch = trainer.epoch
        self.rows = trainer.history.rows()
        self.changes = [change for change in trainer.changes if change.moment <= trainer.moment]
        moves = (c.epoch for c in reversed(self.changes) if c.weights or c.settings.keys() - {"patience"})
        self.since = next(moves, 0)
        self.span = self.epoch - self.since
        self.stopped_early = trainer.halt == "stopped_early"

        _, self.training, validation = self.row_at(trainer.best_epoch if self.stopped_early else self.epoch)
        validation = trainer.best_loss if self.stopped_early else validation
        self.validation = validation if self.problem.validation.size else None
        self.start = float(self.rows[0, 1])

        self.yardsticks, loss = yardsticks(self.problem), str(self.spec.loss)
        self.guessing = self.yardsticks.guessing(loss) * trainer.network.loss_scale
        share = NOTABLE[loss] if self.spec.task == "regression" else NOTABLE_FOR_CLASSES
        self.notable = share * (self.guessing or self.start) + 1e-12

        self.steps_per_epoch = math.ceil(self.problem.training.size / self.spec.batch_size)
        self.stride = self.spec.learning_rate * STRIDE.get(self.spec.optimizer, 1)
        self.pace = self.stride * self.steps_per_epoch  # About 0.6 for the default run.

    def row_at(self, epoch: int) -> list[float]:
        """(epoch, training loss, validation loss), or the next that the history has kept."""
        return self.rows[min(self.position(epoch), len(self.rows) - 1)].tolist()  # type: ignore[no-any-return]

    def position(self, epoch: float) -> int:
        return int(self.rows[:, 0].searchsorted(epoch))

    @cached_property
    def recent(self) -> Floats:
        """The rows that trends are read from: two at least, even in a thinned history."""
        return self.rows[max(0, min(self.position(self.epoch - self.span / 2), len(self.rows) - 2)) :]

    @cached_property
    def training_trend(self) -> Trend:
        return trend(self.recent[:, 0], self.recent[:, 1], self.span)

    @cached_property
    def validation_trend(self) -> Trend:
        """Without validation rows, the training curve stands in."""
        return trend(self.recent[:, 0], self.recent[:, 1 if self.validation is None else 2], self.span)

    @cached_property
    def achievable(self) -> float:
        return self.yardsticks.achievable(str(self.spec.loss)) * self.trainer.network.loss_scale

    def is_poor(self, loss: float) -> bool:
        """Whether a loss is well above what the data allows."""
        margin = 2.5 * self.notable
        return loss > margin and loss - self.achievable > max(margin, 0.15 * self.achievable)

    @cached_property
    def fits_poorly(self) -> bool:
        level = self.training if self.stopped_early else min(self.training, self.training_trend.level)
        return self.is_poor(level)

    @cached_property
    def unscaled(self) -> bool:
        """Whether features or targets far from unit size are being fed in as they are."""
        rows = self.problem.training
        return (
            not self.spec.standardize
            and max(np.abs(a[:, :256]).max() for a in (rows.values, rows.targets)) > 10
        )
