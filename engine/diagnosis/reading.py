"""The measurements that a diagnosis rests on. The costly ones are taken only when a rule asks."""

import math
from bisect import bisect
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
    jitter: float  # Movement per point that was undone again: 0 for a curve that only falls or only rises.
    low: float
    high: float


def middle(values: Floats) -> float:
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def trend(epochs: Floats, losses: Floats, span: int) -> Trend:
    half = max(1, len(losses) // 2)
    level, steps = middle(losses[-half:]), losses[1:] - losses[:-1]
    apart = (epochs[-half] + epochs[-1] - epochs[0] - epochs[half - 1]) / 2
    fall = min(level, (middle(losses[:half]) - level) * span / max(apart, 1))
    rises, drops = float(steps[steps > 0].sum()), -float(steps[steps < 0].sum())
    return Trend(level, fall, min(rises, drops) / len(losses), float(losses.min()), float(losses.max()))


class Reading:
    """Losses are in the target's own units. `validation` is None without validation rows."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.spec, self.problem = trainer, trainer.current, trainer.problem
        self.epoch = trainer.epoch
        self.rows = trainer.history.rows()
        self.changes = trainer.changes[
            : bisect(trainer.changes, trainer.moment, key=lambda change: change.moment)
        ]
        moves = (c.epoch for c in reversed(self.changes) if c.weights or c.settings.keys() - {"patience"})
        self.since = next(moves, 0)
        self.span = self.epoch - self.since
        self.just_edited = any(
            change.weights and change.epoch >= self.epoch - 1 for change in self.changes[-1:]
        )
        self.stopped_early = trainer.halt == "stopped_early"

        _, self.training, validation = self.row_at(trainer.best_epoch if self.stopped_early else self.epoch)
        validation = trainer.best_loss if self.stopped_early else validation
        self.validation = validation if self.problem.validation.size else None
        self.start, self.at_change = float(self.rows[0, 1]), self.row_before_change[1]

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

    @property
    def row_before_change(self) -> list[float]:
        """In a thinned history the next row kept shows the change's effect, which is right only for a hand edit."""
        edited = any(change.weights for change in self.changes if change.epoch == self.since)
        return self.row_at(self.since if edited else int(self.rows[self.position(self.since + 0.5) - 1, 0]))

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
        """Whether a loss is well above what the data allows, or has made up little of the way to it."""
        if loss <= 2.5 * self.notable:
            return False
        well_above = max(2.5 * self.notable, 0.15 * self.achievable)
        little_way = max(0.06 * self.guessing, 0.6 * (self.guessing - self.achievable))
        return loss - self.achievable > min(well_above, little_way)

    @cached_property
    def fits_poorly(self) -> bool:
        level = self.training if self.stopped_early else min(self.training, self.training_trend.level)
        return self.is_poor(level)

    @property
    def stalled(self) -> bool:
        """Whether a poor loss has stopped falling, after enough training that it should have."""
        travelled = self.pace * self.span
        # Networks often idle a while before they find the pattern. A loss that has risen is not idling.
        if self.bends and self.training < self.at_change + 2 * self.notable:
            waited = travelled > 60 and (self.span * self.steps_per_epoch >= 1000 or self.span >= 200)
        else:
            waited = travelled > 5
        return waited and self.training_trend.fall < 0.15 * (self.training - self.achievable)

    @property
    def bends(self) -> bool:
        return bool(self.spec.hidden) and self.spec.activation != "linear"

    @property
    def blown_up(self) -> bool:
        return self.training > 3 * max(self.start, self.guessing) + self.notable

    @cached_property
    def narrowed_gap(self) -> tuple[float, float] | None:
        """Validation loss less training loss, at the last change and now, if it has shrunk a lot."""
        if not self.since or self.validation is None:
            return None
        _, training, validation = self.row_before_change
        before, now = validation - training, max(self.validation - self.training, 0)
        helped = max(now / 0.7, 4 * self.notable) < before and self.validation < validation - 2 * self.notable
        return (before, now) if helped else None

    @cached_property
    def largest_number(self) -> float:
        rows = self.problem.training
        return float(max(np.abs(numbers[:, :256]).max() for numbers in (rows.values, rows.targets)))

    @property
    def unscaled(self) -> bool:
        """Whether features or targets far from unit size are being fed in as they are."""
        return not self.spec.standardize and self.largest_number > 10
