"""A run asked for all at once, as REST, the command line and Python do."""

from collections.abc import Callable, Sequence
from typing import Self

from pydantic import Field

from descent_lab.engine import limits
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import Uploads
from descent_lab.engine.spec import Change, Changes, Spec
from descent_lab.engine.trainer import Status, Trainer
from descent_lab.engine.workload import Workload

Check = Callable[[Spec, Sequence[Change]], None]


class RunRequest(Spec):
    """A spec, and any changes to make along the way."""

    changes: Changes = Field((), description="Settings to change, or weights to set, at given moments.")
    batch: int = Field(
        0, ge=0, le=limits.MAX_ROWS, description="After `epochs`, take this many batches of one more epoch."
    )

    @property
    def spec(self) -> Spec:
        return Spec.parse(self.model_dump(exclude={"changes", "batch"}, exclude_unset=True))


class Scripted(Trainer):
    """A trainer whose end may lie between two epochs."""

    stop_batch = 0

    @classmethod
    def start(cls, request: RunRequest, uploads: Uploads | None = None, check: Check | None = None) -> Self:
        """A run that is too large, or that `check` refuses, is refused before any of it is computed."""
        if request.batch and request.epochs == limits.MAX_EPOCHS:
            raise InputError("batch", f"No batch can follow epoch {limits.MAX_EPOCHS:,}, which is the limit.")
        workload = Workload(request.spec, request.changes, uploads)
        workload.check_work()
        if check:
            check(workload.spec, request.changes)
        trainer = cls(request.spec, request.changes, uploads)
        trainer.stop_batch = request.batch
        return trainer

    @property
    def status(self) -> Status:
        return self.halt or ("finished" if self.moment >= (self.spec.epochs, self.stop_batch) else "running")

    def train_for(self, seconds: float) -> None:
        spec = self.spec
        self.spec = spec.model_copy(update={"epochs": spec.epochs + 1})  # `advance` stops at the spec's end.
        self.advance((spec.epochs, self.stop_batch), seconds)
        if self.epoch > spec.epochs:  # The last epoch had no more batches than that, so it is whole.
            self.stop_batch = 0
        else:
            self.spec = spec
