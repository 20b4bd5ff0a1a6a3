"""A run in progress: a pure function of its spec and its timed changes, whatever the pace it is driven at."""

import copy
import math
import time
from collections.abc import Iterable
from typing import Literal, Self

import numpy as np

from descent_lab.engine import limits, streams
from descent_lab.engine.arrays import Singles
from descent_lab.engine.errors import InputError
from descent_lab.engine.history import History
from descent_lab.engine.kernels import layout, loop
from descent_lab.engine.kernels.compiler import unchecked
from descent_lab.engine.kernels.layout import Rows, Settings
from descent_lab.engine.model import Model
from descent_lab.engine.network import Network
from descent_lab.engine.optimizers import OPTIMIZERS
from descent_lab.engine.problem import Uploads
from descent_lab.engine.spec import Adjustment, Change, Moment, Spec
from descent_lab.engine.workload import Workload

Status = Literal["running", "finished", "stopped_early", "diverged", "cancelled"]

BLOW_UP = 1e6  # A loss this many times its starting value has diverged.
EPOCHS_PER_CALL = 2048
SECONDS_PER_CALL = 0.05  # A kernel cannot be interrupted, so each call is kept short.

train = unchecked(loop.train)


class Trainer(Workload):
    def __init__(self, spec: Spec, changes: Iterable[Change] = (), uploads: Uploads | None = None) -> None:
        super().__init__(spec, changes, uploads)
        for index, change in enumerate(self.changes):
            self._check_edits(change, f"changes.{index}.weights")
        self.history = History()
        self.halt: Status | None = None  # Why the run stopped short, if it did.

        self._make_state()
        self.parameters[:] = self.network.starting_parameters()
        self.state[layout.IS_WEIGHT, : self.network.size] = 1
        self.state[layout.IS_WEIGHT, self.network.biases] = 0
        self._clocks = np.zeros(1, layout.CLOCK)
        self._read_clock()
        self._keys = (
            streams.key(spec.seed, streams.Stream.SHUFFLE),
            streams.key(spec.seed, streams.Stream.DROPOUT),
        )
        self._shuffled: tuple[Rows, np.typing.NDArray[np.uint32]] | None = None
        self._applied = 0
        self._adopt(self.spec)
        self._start_loss = 0.0
        if not self._start_afresh():
            cause = (
                "The loss is too large to compute from the very start. Standardize, or use smaller numbers."
            )
            raise InputError("standardize", cause)
        self._start_loss = self.history.last[0, 1]
        self._apply_due_changes()

    def _make_state(self) -> None:
        self.state = layout.aligned_zeros(layout.STATE_ROWS, self.network.size)
        self.parameters: Singles = self.state[layout.PARAMETERS, : self.network.size]  # A live view.

    @property
    def model(self) -> Model:
        return Model(self.network, self.parameters)

    @property
    def clock(self) -> np.void:
        """The counters that `layout.CLOCK` lists."""
        return self._clocks[0]  # type: ignore[no-any-return]

    def set_clock(self, **counters: float) -> None:
        """For a state that was reached elsewhere: jump there, with the settings that then held."""
        for name, value in counters.items():
            self.clock[name] = value
        self._shuffled = None
        self._read_clock()
        while self._applied < len(self.changes) and self.changes[self._applied].moment <= self.moment:
            self._adopt(self.current.model_copy(update=self.changes[self._applied].settings))
            self._applied += 1

    def _read_clock(self) -> None:
        """Every frame wants these, and NumPy is slow to give them."""
        epoch, batch, best_epoch, best_loss, *_ = self._clocks.tolist()[0]
        self.epoch: int = epoch
        self.moment: Moment = epoch, batch
        # Where validation loss (or without any, training loss) was lowest since the last hand edit.
        self.best_epoch: int = best_epoch
        self.best_loss: float = best_loss * self.network.loss_scale

    @property
    def status(self) -> Status:
        return self.halt or ("finished" if self.epoch >= self.spec.epochs else "running")

    def _adopt(self, now: Spec) -> None:
        """Make it `current`. What follows from it is kept: working that out costs as much as a small epoch."""
        optimizer = list(OPTIMIZERS).index(now.optimizer)
        rate, dropout, l1, l2 = map(float, (now.learning_rate, now.dropout, now.l1, now.l2))
        self.settings = Settings(
            rate, now.batch_size, optimizer, dropout, l1, l2, now.patience or 0, *self._keys
        )
        self.current, self.epoch_seconds = now, self.epoch_work(now) / limits.WORK_PER_SECOND

    def run(self) -> Self:
        self.advance((self.spec.epochs, 0))
        return self

    def step_batch(self) -> None:
        self.advance((self.epoch, self.moment[1] + 1))

    def step_epoch(self) -> None:
        self.advance((self.epoch + 1, 0))

    def advance(self, until: Moment, seconds: float = math.inf) -> None:
        """Train up to a moment, or for about `seconds` if that comes first."""
        deadline, per_call = time.perf_counter() + seconds, min(seconds, SECONDS_PER_CALL)
        until = min(until, (self.spec.epochs, 0))
        while self.halt is None and self.moment < until:
            stop = min(until, self._reach(per_call))
            if self._applied < len(self.changes):
                stop = min(stop, self.changes[self._applied].moment)
            self._train(stop)
            if time.perf_counter() > deadline:
                break
        # Divergence is judged when an epoch ends. Never stop short of that with numbers that cannot be shown.
        if (
            self.halt is None
            and self.moment[1]
            and not np.abs(self.parameters).max() < 1e3
            and not self._losses()
        ):
            self.step_epoch()

    def adjust(self, adjustment: Adjustment) -> None:
        """Make a change now, in place of any that were still to come."""
        self._check_edits(adjustment, "weights")
        if self.halt:
            raise InputError("", "This run has stopped. Go back to an earlier epoch, or reset it.")
        done, fields = self.changes[: self._applied], adjustment.model_dump()
        if done and done[-1].moment == self.moment:
            earlier = done.pop()
            fields = earlier.model_dump() | fields
            fields |= {"weights": earlier.weights | adjustment.weights} if earlier.weights else {}
        if len(done) >= limits.MAX_CHANGES:
            raise InputError(
                "changes", f"A run takes {limits.MAX_CHANGES:,} changes at most. Reset it to go on."
            )
        if self.moment == (0, 0):  # Nothing has happened yet, so new settings belong in the spec.
            fields = {"weights": fields["weights"]} if "weights" in fields else {}
        change = Change.parse(fields | {"epoch": self.epoch, "batch": self.moment[1]})
        if not self._apply(adjustment):
            raise InputError("weights", "With that value the loss is too large to compute.")
        if self.moment == (0, 0):
            self.spec = self.current.model_copy(update={"epochs": self.spec.epochs})
            self._adopt(self.spec)
        self.changes = [*done, change] if fields else done
        self._applied = len(self.changes)

    def drop_coming_changes(self) -> None:
        self.changes = self.changes[: self._applied]

    def fork(self) -> Self:
        """An independent copy, which can train on or be read in another thread."""
        twin = self.checkpoint()
        twin.network = Network(self.spec, self.problem.encoder)
        return twin

    def checkpoint(self) -> Self:
        """A cheap copy to put aside. It shares this trainer's scratch space: `fork` it before use."""
        twin = copy.copy(self)
        twin._make_state()
        twin.state[:] = self.state
        twin._clocks, twin._shuffled, twin.history = self._clocks.copy(), None, copy.copy(self.history)
        return twin

    def shuffled_rows(self) -> tuple[Rows, np.typing.NDArray[np.uint32]]:
        """Room for the training rows in an epoch's order, and for that order."""
        if self._shuffled is None:
            rows = self.problem.training
            self._shuffled = (
                layout.blank_rows(len(rows.values), len(rows.slots), rows.size),
                np.zeros(rows.size, np.uint32),
            )
            self.clock["shuffled"] = -1
        return self._shuffled

    def _reach(self, seconds: float) -> Moment:
        """How far one kernel call should go."""
        epoch, batch = self.moment
        epochs = seconds / self.epoch_seconds
        if epochs >= 1:
            return epoch + min(int(epochs), EPOCHS_PER_CALL), 0
        return epoch, batch + max(1, int(epochs * self.problem.training.size / self.current.batch_size))

    def _train(self, until: Moment) -> None:
        first = self.epoch
        shuffled, order = self.shuffled_rows()
        points = np.empty((until[0] - first + 1, 3))
        data = self.problem.training, self.problem.validation, shuffled
        wiring, scratch = self.network.wiring, self.network.scratch
        outcome = train(wiring, self.state, self._clocks, self.settings, data, order, scratch, until, points)
        self._read_clock()
        if finished := self.epoch - first:
            self.history.record(first + 1, points[:finished])
        if outcome == loop.DIVERGED:
            self.halt = "diverged"
            self.state[layout.PARAMETERS] = self.state[layout.LAST_GOOD]
            self.state[[layout.GRADIENT, layout.MEAN, layout.SQUARE]] = 0
            self.clock["step"] -= self.clock["batch"]
            self.clock["batch"] = self.clock["row"] = 0
            self._read_clock()
        elif outcome == loop.OUT_OF_PATIENCE:
            self.halt = "stopped_early"
            self.state[layout.PARAMETERS] = self.state[layout.BEST]
        else:
            self._apply_due_changes()

    def _apply_due_changes(self) -> None:
        while self._applied < len(self.changes) and self.changes[self._applied].moment <= self.moment:
            self._applied += 1
            if not self._apply(self.changes[self._applied - 1]):
                self.halt = "diverged"
                return

    def _apply(self, adjustment: Adjustment) -> bool:
        """False, with nothing changed, if a hand edit makes the loss too large to compute."""
        if edits := adjustment.weights:
            before = self.parameters[list(edits)]
            self.parameters[list(edits)] = list(edits.values())
            if not self._start_afresh():
                self.parameters[list(edits)] = before
                return False
        self._adopt(self.current.model_copy(update=adjustment.settings))
        if "optimizer" in adjustment.settings:  # What one optimizer remembers means nothing to another.
            self.state[[layout.MEAN, layout.SQUARE]] = 0
            self.clock["age"] = 0
        return True

    def _losses(self) -> tuple[float, float] | None:
        """Training and validation loss now, or None if either is not finite."""
        training = self.network.loss(self.parameters, self.problem.training)
        validation = self.network.loss(self.parameters, self.problem.validation)
        if not (math.isfinite(training + validation) and np.isfinite(self.parameters).all()):
            return None
        return training, validation if self.problem.validation.size else math.nan

    def _start_afresh(self) -> bool:
        """Take the present parameters as the start: the best so far, and the yardstick for divergence."""
        losses = self._losses()
        if losses is None:
            return False
        scale, clock = self.network.loss_scale, self.clock
        clock["loss_limit"] = BLOW_UP * max(self._start_loss / scale, losses[0] / scale, 1e-12)
        clock["best_epoch"], clock["best_loss"] = self.epoch, losses[self.problem.validation.size > 0] / scale
        self._read_clock()
        self.state[layout.BEST] = self.state[layout.PARAMETERS]
        if self.moment[1] == 0:
            self.history.record(self.epoch, np.array([(self.epoch, *losses)]))
        return True

    def _check_edits(self, adjustment: Adjustment, field: str) -> None:
        if (index := max(adjustment.weights, default=0)) >= self.network.size:
            raise InputError(
                field, f"There is no parameter {index}: this model has {self.network.size}, from 0."
            )
